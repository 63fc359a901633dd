// A client's connection. Cap'n Proto's objects belong to its event loop, so they are made, used
// and dropped only during a Turn.
#pragma once

#include <capnp/rpc-twoparty.h>
#include <hopyard/service.h>

#include <mutex>
#include <semaphore>

#include "tools/rpc/wire/arguments.h"
#include "tools/rpc/wire/socket.h"
#include "tools/rpc/wire/socket_loop.h"

namespace hopyard::rpc {

class Link : public std::enable_shared_from_this<Link> {
 public:
  /// Connects, and logs in.
  static std::shared_ptr<Link> open(std::string_view address, const ConnectOptions& options);

  Link(Address address, ConnectOptions options);
  Link(const Link&) = delete;
  ~Link();

  const ConnectOptions& options() const { return options_; }
  /// Releases a capability now, or after the call that is running.
  void drop(std::unique_ptr<capnp::Capability::Client> capability) noexcept;

 private:
  friend class Turn;
  struct Rpc;

  void release_dropped(SocketLoop::Scope& scope);

  const Address address_;
  const ConnectOptions options_;
  const pid_t process_;
  kj::AutoCloseFd socket_;
  std::unique_ptr<SocketLoop> loop_;
  std::unique_ptr<Rpc> rpc_;
  std::string cancel_key_;
  std::size_t request_room_ = 0;
  std::size_t max_message_size_ = std::size_t{64} << 10;

  std::binary_semaphore turn_{1};
  std::mutex dropped_mutex_;
  std::vector<std::unique_ptr<capnp::Capability::Client>> dropped_;
};

/// One thread's use of a link, for one call. It ends at the thread's interrupt.
class Turn {
 public:
  explicit Turn(Link& link);
  Turn(const Turn&) = delete;
  ~Turn();

  wire::Service::Client service();
  wire::Database::Client database();

  /// Sends the request, and waits for its answer. Throws the server's error.
  template <class Params, class Results>
  capnp::Response<Results> send(capnp::Request<Params, Results>& request) {
    require_room(request.totalSize());
    std::optional<capnp::Response<Results>> answer;
    wait(request.send().then([&](capnp::Response<Results>&& own) { answer.emplace(kj::mv(own)); }));
    return *kj::mv(answer);
  }

  /// Throws unless the server takes a request of this size.
  void require_room(capnp::MessageSize size) const;
  /// Ends the connection if an answer is still missing then.
  void give_up_after(SocketLoop::Clock::duration time);

  Link& link;
  ArgumentEncoder out;
  Decoder in;

 private:
  void wait(kj::Promise<void> promise);
  void look_up_from_waiting();
  void check_between_chunks();
  void upload(wire::Buffer::Builder buffer, const Bytes& bytes);
  Bytes download(wire::Buffer::Reader buffer);

  std::optional<SocketLoop::Scope> scope_;
  std::uint32_t uploads_ = 0;
  bool has_downloaded_ = false;
  bool is_interrupted_ = false;
  std::optional<SocketLoop::Clock::time_point> gives_up_at_;
};

/// Gives work(turn), and makes an Error of what Cap'n Proto throws.
auto with_turn(Link& link, auto work) {
  try {
    Turn turn(link);
    return work(turn);
  } catch (const kj::Exception& error) {
    throw_failure(error.getDescription().cStr());
  }
}

/// A capability, which keeps its link open.
template <class Interface>
class Held {
 public:
  Held(Turn& turn, Interface::Client client)
      : link_(turn.link.shared_from_this()),
        client_(std::make_unique<capnp::Capability::Client>(kj::mv(client))) {}
  Held(const Held&) = delete;
  ~Held() { link_->drop(std::move(client_)); }

  /// Gives work(turn, client).
  auto call(auto work) const {
    return with_turn(*link_, [&](Turn& turn) { return work(turn, client_->castAs<Interface>()); });
  }
  /// The same until the interrupt.
  auto call(const Interrupt& interrupt, auto work) const {
    std::optional<decltype(call(work))> made;
    interruptibly(interrupt, [&] { made.emplace(call(work)); });
    return *std::move(made);
  }

 private:
  std::shared_ptr<Link> link_;
  std::unique_ptr<capnp::Capability::Client> client_;
};

}  // namespace hopyard::rpc
