// Accepts connections, gives each a thread, and ends them.
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <list>
#include <thread>

#include "tools/rpc/server/connection.h"
#include "tools/rpc/wire/socket.h"
#include "tools/rpc/wire/table_result.h"

namespace hopyard {
namespace rpc {
namespace {

constexpr std::size_t shortest_token = 16;
constexpr std::size_t smallest_message = std::size_t{64} << 10;
constexpr std::size_t most_logging_in = 128;

void require_safe(const Address& address, const ServeOptions& options) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) fail(ErrorCode::argument, "{}", rule);
  };
  const bool is_tls = address.scheme == Address::Scheme::tls;
  require(options.token || address.scheme == Address::Scheme::local, "TCP needs a token");
  require(!options.token || options.token->size() >= shortest_token,
          "a token needs 16 bytes or more");
  require(options.certificate.has_value() == is_tls && options.key.has_value() == is_tls,
          "a certificate and its key go with an address tls:HOST:PORT, which needs both");
  require(options.max_connections != 0, "max_connections must be at least 1");
  require(options.max_message_size >= smallest_message, "max_message_size must be 65536 or more");
  require(options.max_query_time.count() > 0, "max_query_time must be above 0");
  require(options.drain_time.count() >= 0 && options.drain_time < std::chrono::days(1),
          "drain_time must be from 0 to a day");
}

std::unique_ptr<kj::TlsContext> tls_for(const ServeOptions& options) try {
  if (!options.certificate || !options.key) return nullptr;
  const kj::TlsKeypair pair{
      kj::TlsPrivateKey(kj::StringPtr(read_pem(*options.key).c_str())),
      kj::TlsCertificate(kj::StringPtr(read_pem(*options.certificate).c_str()))};
  kj::TlsContext::Options settings;
  settings.useSystemTrustStore = false;
  settings.defaultKeypair = pair;
  return std::make_unique<kj::TlsContext>(kj::mv(settings));
} catch (const kj::Exception& error) {
  fail(ErrorCode::argument, "cannot use the certificate and key: {}",
       error.getDescription().cStr());
}

std::string random_key() {
  std::string key(16, '\0');
  if (getentropy(key.data(), key.size()) != 0) fail(ErrorCode::state, "there is no randomness");
  return key;
}

}  // namespace

class Listener {
 public:
  Listener(const Database& database, Address address, const ServeOptions& options)
      : host_{database.guest({options.read_only, options.max_result_size}), options,
              std::bind_front(&Listener::cancel, this)},
        tls_(tls_for(options)),
        address_(std::move(address)),
        socket_(listen_at(address_)),
        text_(address_.text()) {
    if (address_.scheme == Address::Scheme::local)
      file_ = std::filesystem::absolute(address_.place);
    acceptor_ = std::thread(&Listener::accept_all, this);
  }
  Listener(const Listener&) = delete;
  ~Listener() { stop(); }

  const std::string& address() const { return text_; }
  bool is_inherited() const { return getpid() != process_; }
  Table statistics() const { return host_.statistics.table(); }

  void stop() {
    std::call_once(stopped_, [&] {
      host_.is_stopping = true;
      eventfd_write(alarm_.get(), 1);
      acceptor_.join();
      if (std::error_code ignored; file_) std::filesystem::remove(*file_, ignored);
      shutdown(socket_.get(), SHUT_RDWR);  // Also for a forked child, which has a copy.
      socket_ = nullptr;
      std::unique_lock lock(mutex_);
      const auto is_drained = [&] { return clients_.empty(); };
      left_.wait_for(lock, host_.options.drain_time, is_drained);
      for (const Client& client : clients_) shutdown(client.socket.get(), SHUT_RDWR);
      left_.wait(lock, is_drained);
      if (last_.joinable()) last_.join();
    });
  }

 private:
  struct Client {
    explicit Client(kj::AutoCloseFd own) : socket(kj::mv(own)) {}

    kj::AutoCloseFd socket;
    Presence presence{socket.get(), random_key()};
    bool is_turned_away = false;
    std::thread thread;
  };

  void accept_all() {
    // Signals are for the program's own threads. Those of the connections inherit this.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::array<pollfd, 2> watched = {{{alarm_.get(), POLLIN}, {socket_.get(), POLLIN}}};
    while (!host_.is_stopping) {
      poll(watched.data(), watched.size(), -1);
      kj::AutoCloseFd socket(
          accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      if (socket.get() >= 0) {
        admit(kj::mv(socket));
      } else if (errno != EAGAIN) {
        poll(watched.data(), 1, 50);  // Until a descriptor may be free again.
      }
    }
  }

  void admit(kj::AutoCloseFd socket) {
    if (address_.scheme != Address::Scheme::local) tune_tcp(socket.get());
    const std::lock_guard lock(mutex_);
    // Those that never log in must not keep out those that would, so the oldest makes room.
    auto waiting = clients_ | std::views::filter([](const Client& own) {
                     return !own.presence.is_logged_in && !own.is_turned_away;
                   });
    if (std::cmp_greater_equal(std::ranges::distance(waiting), most_logging_in)) {
      Client& oldest = waiting.front();
      oldest.is_turned_away = true;
      shutdown(oldest.socket.get(), SHUT_RDWR);
    }
    try {
      std::list<Client> own;
      own.emplace_back(kj::mv(socket));
      own.front().thread = std::thread(&Listener::attend, this, own.begin());
      clients_.splice(clients_.end(), own);
    } catch (const std::exception&) {
      host_.statistics.add("connections_dropped", 1);
    }
  }

  // Each thread that ends is joined by the next, and the last by stop().
  void attend(std::list<Client>::iterator client) {
    run_connection(host_, client->presence, tls_.get(), alarm_.get());
    shutdown(client->socket.get(), SHUT_RDWR);
    std::thread earlier;
    {
      const std::lock_guard lock(mutex_);
      earlier = std::exchange(last_, std::move(client->thread));
      clients_.erase(client);
      left_.notify_all();
    }
    if (earlier.joinable()) earlier.join();
  }

  void cancel(std::string_view key) {
    const std::lock_guard lock(mutex_);
    for (Client& client : clients_) {
      if (client.presence.cancel_key == key) client.presence.is_cancelled = true;
    }
  }

  const pid_t process_ = getpid();
  Host host_;
  std::unique_ptr<kj::TlsContext> tls_;
  Address address_;
  kj::AutoCloseFd alarm_{eventfd(0, EFD_CLOEXEC)};
  kj::AutoCloseFd socket_;
  std::string text_;
  std::optional<std::filesystem::path> file_;

  std::mutex mutex_;
  std::condition_variable left_;
  std::list<Client> clients_;
  std::thread last_;
  std::thread acceptor_;
  std::once_flag stopped_;
};

}  // namespace rpc

Server serve(const Database& database, std::string_view address, const ServeOptions& options) {
  const rpc::Address parsed = rpc::Address::parse(address);
  rpc::require_safe(parsed, options);
  return Server(std::make_unique<rpc::Listener>(database, parsed, options));
}

Server::Server(std::unique_ptr<rpc::Listener> listener) : listener_(std::move(listener)) {}
Server::Server(Server&&) noexcept = default;

Server::~Server() {
  // A forked child has none of the threads, and must leave the socket alone.
  if (listener_ && listener_->is_inherited()) std::ignore = listener_.release();
}

const std::string& Server::address() const { return listener_->address(); }

Result Server::stats() const {
  if (listener_->is_inherited()) rpc::fail(ErrorCode::state, "the server is in the parent process");
  return rpc::table_result(listener_->statistics());
}

void Server::stop() {
  if (!listener_->is_inherited()) listener_->stop();
}

}  // namespace hopyard
