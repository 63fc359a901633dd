#include "tools/rpc/wire/socket_loop.h"

#include <kj/debug.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <span>
#include <vector>

namespace hopyard::rpc {
namespace {

using Waiter = kj::Own<kj::PromiseFulfiller<void>>;

bool is_waiting(Waiter& waiter) { return waiter.get() != nullptr && waiter->isWaiting(); }

kj::Promise<void> wait_as(Waiter& waiter) {
  auto [promise, fulfiller] = kj::newPromiseAndFulfiller<void>();
  waiter = kj::mv(fulfiller);
  return kj::mv(promise);
}

kj::Exception disconnection() {
  return {kj::Exception::Type::DISCONNECTED, "", 0, kj::str(std::strerror(errno))};
}

}  // namespace

class SocketLoop::Stream final : public kj::AsyncIoStream {
 public:
  explicit Stream(SocketLoop& loop) : loop_(loop) {}

  kj::Promise<std::size_t> tryRead(void* buffer, std::size_t least, std::size_t most) override {
    return fill(static_cast<char*>(buffer), 0, least, most);
  }
  kj::Promise<void> write(const void* buffer, std::size_t size) override {
    return drain({{const_cast<void*>(buffer), size}});
  }
  kj::Promise<void> write(kj::ArrayPtr<const kj::ArrayPtr<const kj::byte>> pieces) override {
    std::vector<iovec> all;
    for (const auto& piece : pieces) {
      all.push_back({const_cast<kj::byte*>(piece.begin()), piece.size()});
    }
    return drain(std::move(all));
  }
  kj::Promise<void> whenWriteDisconnected() override { return kj::NEVER_DONE; }
  void shutdownWrite() override { shutdown(loop_.socket_, SHUT_WR); }

 private:
  // Waiting first spares a call that would find nothing, and lets the loop see its alarm.
  kj::Promise<std::size_t> fill(char* buffer, std::size_t filled, std::size_t least,
                                std::size_t most) {
    if (filled >= least) return filled;
    return wait_as(loop_.reader_).then([=, this]() -> kj::Promise<std::size_t> {
      const ssize_t count = recv(loop_.socket_, buffer + filled, most - filled, 0);
      if (count == 0) return filled;
      if (count < 0 && errno != EAGAIN) return disconnection();
      loop_.bytes_received += std::max(count, 0Z);
      return fill(buffer, filled + std::max(count, 0Z), least, most);
    });
  }

  kj::Promise<void> drain(std::vector<iovec> pieces) {
    const msghdr message{.msg_iov = pieces.data(),
                         .msg_iovlen = std::min<std::size_t>(pieces.size(), IOV_MAX)};
    const ssize_t count = sendmsg(loop_.socket_, &message, MSG_NOSIGNAL);
    if (count < 0 && errno != EAGAIN) return disconnection();
    std::size_t sent = std::max(count, 0Z);
    loop_.bytes_sent += sent;
    auto left = pieces.begin();
    for (; left != pieces.end() && left->iov_len <= sent; ++left) sent -= left->iov_len;
    if (left == pieces.end()) return kj::READY_NOW;
    *left = {static_cast<char*>(left->iov_base) + sent, left->iov_len - sent};
    pieces.erase(pieces.begin(), left);
    return wait_as(loop_.writer_).then([this, pieces = std::move(pieces)]() mutable {
      return drain(std::move(pieces));
    });
  }

  SocketLoop& loop_;
};

kj::Own<kj::AsyncIoStream> SocketLoop::stream() { return kj::heap<Stream>(*this); }

void SocketLoop::run(Scope& scope, std::optional<Clock::time_point> until, int alarm) {
  until_ = until;
  alarm_ = alarm;
  wait_as(runner_).wait(scope.wait);
}

void SocketLoop::resume() {
  if (is_waiting(runner_)) runner_->fulfill();
}

bool SocketLoop::watch(bool blocks) {
  const auto events =
      static_cast<short>((is_waiting(reader_) ? POLLIN : 0) | (is_waiting(writer_) ? POLLOUT : 0));
  std::array<pollfd, 2> watched = {{{events != 0 ? socket_ : -1, events}, {alarm_, POLLIN}}};
  int timeout = blocks ? -1 : 0;
  if (blocks && until_) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(*until_ - Clock::now());
    timeout = static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX));
  }
  ::poll(watched.data(), watched.size(), timeout);
  if ((watched[0].revents & ~POLLOUT) != 0 && is_waiting(reader_)) reader_->fulfill();
  if ((watched[0].revents & ~POLLIN) != 0 && is_waiting(writer_)) writer_->fulfill();
  if (watched[1].revents != 0 || (until_ && Clock::now() >= *until_)) resume();
  return false;
}

}  // namespace hopyard::rpc
