#pragma once

#include <capnp/serialize-async.h>
#include <hopyard/service.h>

#include <cstdint>
#include <functional>
#include <map>

namespace hopyard::rpc {

/// A client's messages, with the bounds that Cap'n Proto leaves out. A client past one is dropped,
/// and one that leaves its answers unread is not listened to meanwhile.
class GuardedStream final : public capnp::MessageStream {
 public:
  struct Hooks {
    std::function<bool()> is_logged_in;
    /// The bytes of answers that are yet to be passed here.
    std::function<std::size_t()> queued;
  };

  GuardedStream(kj::AsyncIoStream& stream, const ServeOptions& options, Hooks hooks);

  bool is_sending() const { return is_sending_ || hooks_.queued() != 0; }
  /// Whether the client has broken the protocol or a bound.
  bool has_refused() const { return has_refused_; }

  kj::Promise<kj::Maybe<capnp::MessageReaderAndFds>> tryReadMessage(
      kj::ArrayPtr<kj::AutoCloseFd> fds, capnp::ReaderOptions options,
      kj::ArrayPtr<capnp::word> scratch) override;
  kj::Promise<void> writeMessage(
      kj::ArrayPtr<const int> fds,
      kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>> segments) override;
  kj::Promise<void> writeMessages(
      kj::ArrayPtr<kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>>> messages) override;
  kj::Maybe<int> getSendBufferSize() override { return nullptr; }
  kj::Promise<void> end() override { return inner_.end(); }

 private:
  void admit(capnp::MessageReader& message);
  void finish(std::uint32_t question);

  capnp::BufferedMessageStream inner_;
  std::uint64_t most_words_;
  Hooks hooks_;
  // Those that Cap'n Proto keeps an answer to, with its bytes.
  std::map<std::uint32_t, std::size_t> questions_;
  std::size_t kept_bytes_ = 0;
  std::size_t most_kept_;
  std::size_t before_login_ = 0;
  bool is_sending_ = false;
  bool has_refused_ = false;
  kj::Own<kj::PromiseFulfiller<void>> reader_;
};

}  // namespace hopyard::rpc
