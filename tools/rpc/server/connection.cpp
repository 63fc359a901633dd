#include "tools/rpc/server/connection.h"

#include <capnp/rpc-twoparty.h>

#include "tools/rpc/server/guarded_stream.h"
#include "tools/rpc/wire/socket_loop.h"

namespace hopyard::rpc {
namespace {

using namespace std::chrono_literals;

constexpr auto login_time = 5s;
constexpr auto between_drain_checks = 20ms;

// Gives whether the client was dropped.
bool converse(Host& host, Presence& presence, kj::TlsContext* tls, int alarm) {
  const auto login_ends = SocketLoop::Clock::now() + login_time;
  SocketLoop loop(presence.socket);
  SocketLoop::Scope scope(loop);
  kj::Own<kj::AsyncIoStream> stream = loop.stream();
  if (tls != nullptr) stream = kj::newPromisedStream(tls->wrapServer(kj::mv(stream)));

  Session session(host, presence);
  std::optional<capnp::TwoPartyVatNetwork> network;
  GuardedStream messages(*stream, host.options,
                         {[&] { return presence.is_logged_in.load(); },
                          [&] { return network->getCurrentQueueSize(); }});
  // The stream bounds what comes in, and the session what goes out.
  network.emplace(messages, capnp::rpc::twoparty::Side::SERVER,
                  capnp::ReaderOptions{.traversalLimitInWords = UINT64_MAX});
  const auto system = capnp::makeRpcServer(*network, serve_service(session));
  bool has_ended = false;
  const auto ending = network->onDisconnect()
                          .then([&] {
                            has_ended = true;
                            loop.resume();
                          })
                          .eagerlyEvaluate(nullptr);

  while (!has_ended) {
    const auto now = SocketLoop::Clock::now();
    if (!presence.is_logged_in && now >= login_ends) return true;
    if (!host.is_stopping) {
      loop.run(scope, presence.is_logged_in ? std::nullopt : std::optional(login_ends), alarm);
      continue;
    }
    loop.run(scope, now + between_drain_checks);
    if (!messages.is_sending() && !session.is_transferring()) break;
  }
  return messages.has_refused();
}

}  // namespace

void run_connection(Host& host, Presence& presence, kj::TlsContext* tls, int alarm) {
  host.statistics.add("connections_accepted", 1);
  host.statistics.add("connections", 1);
  bool was_dropped = false;
  try {
    was_dropped = converse(host, presence, tls, alarm);
  } catch (...) {
    was_dropped = true;
  }
  if (presence.is_logged_in) --host.logged_in;
  host.statistics.add("connections_dropped", was_dropped ? 1 : 0);
  host.statistics.add("connections", -1);
}

}  // namespace hopyard::rpc
