#pragma once

#include <kj/async-io.h>

#include <chrono>
#include <cstdint>
#include <optional>

namespace hopyard::rpc {

/// An event loop for one socket. Unlike KJ's own it leaves signals alone, and one thread after
/// another may enter it.
class SocketLoop final : private kj::EventPort {
 public:
  using Clock = std::chrono::steady_clock;

  /// The loop as the calling thread's, on which KJ then prints nothing.
  class Scope : private kj::ExceptionCallback {
   public:
    explicit Scope(SocketLoop& own) : wait(own.loop_) {}
    kj::WaitScope wait;

   private:
    void logMessage(kj::LogSeverity, const char*, int, int, kj::String&&) override {}
    StackTraceMode stackTraceMode() override { return StackTraceMode::NONE; }
  };

  /// Borrows the socket, which is non-blocking.
  explicit SocketLoop(int socket) : socket_(socket) {}

  kj::Own<kj::AsyncIoStream> stream();

  /// Runs events until resume() is called, the time has come, or `alarm` can be read.
  void run(Scope& scope, std::optional<Clock::time_point> until, int alarm = -1);
  void resume();

  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;

 private:
  class Stream;
  using Waiter = kj::Own<kj::PromiseFulfiller<void>>;

  bool wait() override { return watch(/*blocks=*/true); }
  bool poll() override { return watch(/*blocks=*/false); }
  bool watch(bool blocks);

  int socket_;
  int alarm_ = -1;
  std::optional<Clock::time_point> until_;
  kj::EventLoop loop_{*this};
  Waiter reader_;
  Waiter writer_;
  Waiter runner_;
};

}  // namespace hopyard::rpc
