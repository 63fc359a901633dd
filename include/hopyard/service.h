// Using a database from other processes. An address is "unix:PATH", "tcp:HOST:PORT" for this
// machine's loopback, or "tls:HOST:PORT".
#pragma once

#include <hopyard/database.h>

#include <chrono>

namespace hopyard {

namespace rpc {
class Listener;
}

struct ServeOptions {
  bool read_only = false;
  /// What clients must show: 16 bytes or more. Only a Unix socket may go without.
  std::optional<std::string> token;
  /// For TLS: PEM files with the chain of certificates, and with its private key.
  std::optional<std::filesystem::path> certificate;
  std::optional<std::filesystem::path> key;

  std::size_t max_connections = 256;
  /// In bytes, of one request. Larger arrays arrive in chunks.
  std::size_t max_message_size = std::size_t{16} << 20;
  /// In bytes, of one answer or transaction. A connection's chunks may hold twice that.
  std::size_t max_result_size = std::size_t{1} << 30;
  /// For each call that reads, and each that runs statements.
  std::chrono::duration<double> max_query_time{60};
  /// How long stop() lets calls and their answers run on.
  std::chrono::duration<double> drain_time{10};
};

/// Answers on threads of its own, one for each connection, until it is stopped or destroyed.
/// Thread-safe.
class Server {
 public:
  Server(Server&&) noexcept;
  ~Server();

  /// With the port that was chosen in place of 0.
  const std::string& address() const;
  /// Counters and latency histograms, as rows of `name`, `method`, `le` and `value`.
  Result stats() const;
  /// Takes no more calls, drains those under way, and rolls back open transactions.
  void stop();

 private:
  friend Server serve(const Database&, std::string_view, const ServeOptions&);
  explicit Server(std::unique_ptr<rpc::Listener> listener);
  std::unique_ptr<rpc::Listener> listener_;
};

/// Clients get what Database::guest gives. Only the socket's owner can open a Unix socket.
[[nodiscard]] Server serve(const Database& database, std::string_view address,
                           const ServeOptions& options = {});

struct ConnectOptions {
  std::optional<std::string> token;
  /// For TLS: a PEM file with the server's certificate, or with that of its issuer.
  std::optional<std::filesystem::path> ca;
  /// As in SnapshotOptions, for statements and for snapshots that name none.
  std::optional<std::vector<std::string>> attributes;
};

/// Whether the text starts as an address does.
bool is_address(std::string_view text);

/// A served database. Threads that share it take turns; what comes from it keeps the connection
/// open, and nothing of it works in a forked child. Failures to reach the server throw
/// ErrorCode::connection, after which a write may or may not have been committed.
Database connect(std::string_view address, const ConnectOptions& options = {});

/// As Server::stats.
Result server_stats(std::string_view address, const ConnectOptions& options = {});

}  // namespace hopyard
