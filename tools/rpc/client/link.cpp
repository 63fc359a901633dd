#include "tools/rpc/client/link.h"

#include <kj/compat/tls.h>
#include <sys/socket.h>
#include <unistd.h>

namespace hopyard::rpc {
namespace {

using namespace std::chrono_literals;
using Clock = SocketLoop::Clock;

constexpr auto between_checks = 55ms;
constexpr auto login_patience = 10s;
// How long a server has to confirm an interrupt, before the connection is given up.
constexpr auto cancel_time = 5s;
constexpr std::uint64_t most_words = std::uint64_t{1} << 27;

std::unique_ptr<kj::TlsContext> client_tls(const Address& address, const ConnectOptions& options) {
  if (options.ca.has_value() != (address.scheme == Address::Scheme::tls)) {
    fail(ErrorCode::argument, "ca goes with an address tls:HOST:PORT, which needs it");
  }
  if (!options.ca) return nullptr;
  const kj::TlsCertificate trusted(kj::StringPtr(read_pem(*options.ca).c_str()));
  kj::TlsContext::Options settings;
  settings.useSystemTrustStore = false;
  settings.trustedCertificates = kj::arrayPtr(&trusted, 1);
  return std::make_unique<kj::TlsContext>(kj::mv(settings));
}

}  // namespace

struct Link::Rpc {
  Rpc(kj::Own<kj::AsyncIoStream> plain, const Address& address, const ConnectOptions& options)
      : tls(client_tls(address, options)),
        stream(tls ? kj::newPromisedStream(tls->wrapClient(kj::mv(plain), address.place.c_str()))
                   : kj::mv(plain)) {}

  wire::Service::Client bootstrap() {
    capnp::MallocMessageBuilder message;
    auto server = message.getRoot<capnp::rpc::twoparty::VatId>();
    server.setSide(capnp::rpc::twoparty::Side::SERVER);
    return system.bootstrap(server).castAs<wire::Service>();
  }

  std::unique_ptr<kj::TlsContext> tls;
  kj::Own<kj::AsyncIoStream> stream;
  capnp::TwoPartyVatNetwork network{
      *stream, capnp::rpc::twoparty::Side::CLIENT, {.traversalLimitInWords = most_words}};
  capnp::RpcSystem<capnp::rpc::twoparty::VatId> system = capnp::makeRpcClient(network);
  wire::Service::Client service = bootstrap();
  wire::Database::Client database = nullptr;
};

Link::Link(Address address, ConnectOptions options)
    : address_(std::move(address)),
      options_(std::move(options)),
      process_(getpid()),
      socket_(connect_to(address_)),
      loop_(std::make_unique<SocketLoop>(socket_.get())) {}

std::shared_ptr<Link> Link::open(std::string_view address, const ConnectOptions& options) {
  auto link = std::make_shared<Link>(Address::parse(address), options);
  with_turn(*link, [&](Turn& turn) {
    auto request = turn.service().loginRequest();
    if (options.token) request.setToken(WireText(*options.token));
    turn.give_up_after(login_patience);
    const auto answer = turn.send(request);
    link->rpc_->database = answer.getDatabase();
    link->cancel_key_.assign_range(answer.getCancelKey().asChars());
    link->max_message_size_ = answer.getMaxMessageSize();
    // Reading a message counts some of it twice.
    link->request_room_ = std::clamp(answer.getMaxMessageSize() / 4, 1UZ, chunk_size);
  });
  return link;
}

Link::~Link() {
  try {
    if (getpid() == process_) {
      const SocketLoop::Scope scope(*loop_);
      shutdown(socket_.get(), SHUT_RDWR);  // A forked child may have a copy.
      dropped_.clear();
      rpc_.reset();
    }
  } catch (const kj::Exception&) {  // NOLINT(bugprone-empty-catch): as below
  }
  // In a forked child, or inside another event loop, nothing of this one can be dropped.
  if (rpc_)
    std::ignore = new auto(std::tuple(std::move(dropped_), std::move(rpc_), std::move(loop_)));
}

void Link::drop(std::unique_ptr<capnp::Capability::Client> capability) noexcept {
  if (getpid() != process_) {
    std::ignore = capability.release();
    return;
  }
  {
    const std::lock_guard lock(dropped_mutex_);
    dropped_.push_back(std::move(capability));
  }
  if (!turn_.try_acquire()) return;
  try {
    SocketLoop::Scope scope(*loop_);
    release_dropped(scope);
  } catch (const kj::Exception&) {  // NOLINT(bugprone-empty-catch): the next turn does it
  }
  turn_.release();
}

void Link::release_dropped(SocketLoop::Scope& scope) {
  {
    const std::lock_guard lock(dropped_mutex_);
    dropped_.clear();
  }
  scope.wait.poll();
}

Turn::Turn(Link& link)
    : link(link),
      out({.room = link.request_room_}, std::bind_front(&Turn::upload, this)),
      in(std::bind_front(&Turn::download, this)) {
  if (getpid() != link.process_) {
    fail(ErrorCode::state, "the connection was made before a fork; connect again in this process");
  }
  while (!link.turn_.try_acquire_for(between_checks)) detail::check_interrupt();
  try {
    scope_.emplace(*link.loop_);
    if (!link.rpc_) {
      link.rpc_ = std::make_unique<Link::Rpc>(link.loop_->stream(), link.address_, link.options_);
    }
  } catch (...) {
    link.turn_.release();
    throw;
  }
}

Turn::~Turn() {
  std::unique_lock lock(link.dropped_mutex_);
  const bool has_dropped = !link.dropped_.empty();
  lock.unlock();
  if (has_dropped || has_downloaded_) link.release_dropped(*scope_);
  scope_.reset();
  link.turn_.release();
}

wire::Service::Client Turn::service() { return link.rpc_->service; }

wire::Database::Client Turn::database() { return link.rpc_->database; }

void Turn::require_room(capnp::MessageSize size) const {
  constexpr std::size_t envelope = 4096;
  if (size.wordCount * sizeof(capnp::word) + envelope > link.max_message_size_) {
    fail(ErrorCode::limit, "the request is past the server's limit of {} bytes for a message",
         link.max_message_size_);
  }
}

void Turn::wait(kj::Promise<void> promise) {
  bool is_done = false;
  std::optional<std::string> failure;
  const auto finish = [&] {
    is_done = true;
    link.loop_->resume();
  };
  const auto waiting = promise
                           .then(finish,
                                 [&](kj::Exception&& error) {
                                   failure = error.getDescription().cStr();
                                   finish();
                                 })
                           .eagerlyEvaluate(nullptr);
  while (link.loop_->run(*scope_, Clock::now() + between_checks), !is_done) {
    // Whatever is asked meanwhile may use another connection.
    scope_.reset();
    const auto reenter = kj::defer([&] { scope_.emplace(*link.loop_); });
    look_up_from_waiting();
  }
  if (failure) throw_failure(*failure);
}

// After an interrupt the answer is still awaited, since only it says whether a write was made.
void Turn::look_up_from_waiting() {
  if (gives_up_at_ && Clock::now() >= *gives_up_at_) {
    shutdown(link.socket_.get(), SHUT_RDWR);
    fail(ErrorCode::connection, "{:?} does not answer", link.address_.text());
  }
  if (!is_interrupted_) {
    try {
      return detail::check_interrupt();
    } catch (const Error&) {
      if (link.cancel_key_.empty()) throw;
      is_interrupted_ = true;
      give_up_after(cancel_time);
    }
  }
  try {
    Link other(link.address_, link.options_);
    interruptibly({}, [&] {
      with_turn(other, [&](Turn& turn) {
        auto request = turn.service().cancelRequest();
        request.setCancelKey(
            kj::arrayPtr(link.cancel_key_.data(), link.cancel_key_.size()).asBytes());
        turn.give_up_after(1s);
        turn.send(request);
      });
    });
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is tried until the time is up
  }
}

void Turn::give_up_after(Clock::duration time) { gives_up_at_ = Clock::now() + time; }

void Turn::check_between_chunks() {
  scope_.reset();
  const auto reenter = kj::defer([&] { scope_.emplace(*link.loop_); });
  if (is_interrupted_) fail(ErrorCode::interrupted, "cancelled");
  detail::check_interrupt();
}

void Turn::upload(wire::Buffer::Builder buffer, const Bytes& bytes) {
  const auto room = static_cast<std::ptrdiff_t>(link.request_room_);
  for (const auto chunk : std::views::chunk(std::span(bytes.as<kj::byte>()), room)) {
    auto request = database().uploadRequest();
    request.setNumber(uploads_);
    request.setOffset(chunk.data() - bytes.as<kj::byte>().data());
    request.setData({chunk.data(), chunk.size()});
    send(request);
    check_between_chunks();
  }
  buffer.setUpload(uploads_++);
}

Bytes Turn::download(wire::Buffer::Reader buffer) {
  has_downloaded_ = true;
  gives_up_at_.reset();
  if (!buffer.isDownload()) throw_failure("it sent a buffer of an unknown kind");
  detail::require_memory(buffer.getDownload().getSize(), 1);
  const Filling<kj::byte> whole(buffer.getDownload().getSize());
  wire::Chunks::Client chunks = buffer.getDownload().getChunks();
  for (std::span rest = whole.values; !rest.empty();) {
    auto request = chunks.readRequest();
    request.setOffset(whole.values.size() - rest.size());
    const auto answer = send(request);
    const capnp::Data::Reader data = answer.getData();
    if (data.size() == 0 || data.size() > rest.size())
      throw_failure("it sent a chunk of a wrong size");
    std::ranges::copy(data, rest.begin());
    rest = rest.subspan(data.size());
  }
  return whole.array.as<std::byte>();
}

}  // namespace hopyard::rpc
