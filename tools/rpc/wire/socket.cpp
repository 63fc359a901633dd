#include "tools/rpc/wire/socket.h"

#include <fcntl.h>
#include <hopyard/service.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <fstream>

#include "tools/rpc/wire/failure.h"

namespace hopyard {

bool is_address(std::string_view text) {
  return text.starts_with("unix:") || text.starts_with("tcp:") || text.starts_with("tls:");
}

namespace rpc {
namespace {

constexpr timeval connect_time{10, 0};

struct Endpoint {
  int family() const { return storage.ss_family; }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  template <class T>
  T& as() {
    return reinterpret_cast<T&>(storage);
  }

  sockaddr_storage storage{};
  socklen_t size = sizeof(storage);
};

bool is_loopback(Endpoint& own) {
  return own.family() == AF_INET ? ntohl(own.as<sockaddr_in>().sin_addr.s_addr) >> 24 == 127
                                 : IN6_IS_ADDR_LOOPBACK(&own.as<sockaddr_in6>().sin6_addr);
}

std::vector<Endpoint> resolve(const Address& address) {
  std::vector<Endpoint> all;
  if (address.scheme == Address::Scheme::local) {
    Endpoint& own = all.emplace_back(Endpoint{{AF_UNIX}, sizeof(sockaddr_un)});
    address.place.copy(own.as<sockaddr_un>().sun_path, address.place.size());
    return all;
  }
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.place.c_str(), address.port.c_str(), &hints, &found)) {
    fail(ErrorCode::connection, "cannot find the host {:?}: {}", address.place,
         gai_strerror(error));
  }
  for (const addrinfo* own = found; own != nullptr; own = own->ai_next) {
    std::memcpy(all.emplace_back(Endpoint{.size = own->ai_addrlen}).get(), own->ai_addr,
                own->ai_addrlen);
  }
  freeaddrinfo(found);
  if (address.scheme == Address::Scheme::tcp && !std::ranges::all_of(all, is_loopback)) {
    fail(ErrorCode::argument, "{:?} is not loopback, so it needs TLS: use tls:HOST:PORT",
         address.place);
  }
  return all;
}

template <class T>
void set_option(int socket, int level, int name, T value) {
  setsockopt(socket, level, name, &value, sizeof(value));
}

// The socket of the first endpoint that `use` takes.
kj::AutoCloseFd open_socket(const Address& address, std::string_view deed, auto use) {
  int error = 0;
  for (Endpoint& own : resolve(address)) {
    kj::AutoCloseFd opened(socket(own.family(), SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (opened.get() >= 0 && use(opened.get(), own) &&
        fcntl(opened.get(), F_SETFL, O_NONBLOCK) == 0) {
      return opened;
    }
    error = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  fail(ErrorCode::connection, "cannot {} {:?}: {}", deed, address.text(), std::strerror(error));
}

void remove_if_stale(const std::string& path, Endpoint& own) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || !S_ISSOCK(status.st_mode)) return;
  const kj::AutoCloseFd probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (::connect(probe.get(), own.get(), own.size) != 0 && errno == ECONNREFUSED) {
    unlink(path.c_str());
  }
}

}  // namespace

Address Address::parse(std::string_view text) {
  const std::string_view rest = text.substr(text.find(':') + 1);
  const std::size_t colon = rest.rfind(':');
  const bool is_named = is_address(text) && !rest.empty() && !rest.contains('\0');
  if (is_named && text.starts_with("unix:")) {
    constexpr std::size_t longest = sizeof(sockaddr_un::sun_path) - 1;
    if (rest.size() > longest) {
      fail(ErrorCode::limit, "the path {:?} is past a socket's limit of {} bytes", rest, longest);
    }
    return {Scheme::local, std::string(rest)};
  }
  std::string_view host = rest.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string_view port = rest.substr(colon + 1);
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(port.begin(), port.end(), number);
  if (!is_named || colon == rest.npos || host.empty() || error != std::errc() ||
      end != port.end()) {
    fail(ErrorCode::argument, "{:?} is not unix:PATH, tcp:HOST:PORT or tls:HOST:PORT", text);
  }
  return {text.starts_with("tcp:") ? Scheme::tcp : Scheme::tls, std::string(host),
          std::string(port)};
}

std::string Address::text() const {
  if (scheme == Scheme::local) return "unix:" + place;
  return fmt::format("{}:{}:{}", scheme == Scheme::tcp ? "tcp" : "tls",
                     place.contains(':') ? "[" + place + "]" : place, port);
}

kj::AutoCloseFd listen_at(Address& address) {
  return open_socket(address, "listen on", [&](int socket, Endpoint& own) {
    if (own.family() == AF_UNIX) {
      remove_if_stale(address.place, own);
      // The file takes this mode, so there is no moment at which others can open it.
      if (fchmod(socket, S_IRUSR | S_IWUSR) != 0) return false;
    }
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bind(socket, own.get(), own.size) != 0 || listen(socket, SOMAXCONN) != 0) return false;
    if (own.family() != AF_UNIX && getsockname(socket, own.get(), &own.size) == 0) {
      address.port = std::to_string(ntohs(own.as<sockaddr_in>().sin_port));
    }
    return true;
  });
}

kj::AutoCloseFd connect_to(const Address& address) {
  return open_socket(address, "connect to", [](int socket, Endpoint& own) {
    set_option(socket, SOL_SOCKET, SO_SNDTIMEO, connect_time);
    if (own.family() != AF_UNIX) tune_tcp(socket);
    return ::connect(socket, own.get(), own.size) == 0;
  });
}

void tune_tcp(int socket) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, 60'000);
}

bool has_hung_up(int socket) {
  pollfd watched{socket, POLLRDHUP};
  return poll(&watched, 1, 0) > 0;
}

std::string read_pem(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string text;
  if (!std::getline(file, text, '\0')) fail(ErrorCode::storage, "cannot read {:?}", path.string());
  return text;
}

}  // namespace rpc
}  // namespace hopyard
