// Addresses, and the sockets behind them.
#pragma once

#include <kj/io.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace hopyard::rpc {

struct Address {
  enum class Scheme : std::uint8_t { local, tcp, tls };

  static Address parse(std::string_view text);
  std::string text() const;

  Scheme scheme;
  std::string place;  ///< A path or a host.
  std::string port;
};

// Every socket is non-blocking. Without TLS, both refuse a host that is not loopback.

/// Sets the port that was chosen. Replaces a Unix socket that no one listens on.
kj::AutoCloseFd listen_at(Address& address);
kj::AutoCloseFd connect_to(const Address& address);

/// Sends without delay, and notices a peer that has vanished within a minute.
void tune_tcp(int socket);

bool has_hung_up(int socket);

/// The text of a certificate or a key.
std::string read_pem(const std::filesystem::path& path);

}  // namespace hopyard::rpc
