#include "tools/rpc/server/session.h"

#include "tools/rpc/wire/socket.h"

namespace hopyard::rpc {
namespace {

constexpr std::size_t most_objects = 65536;
constexpr std::size_t most_kept = 1024;
constexpr std::size_t answer_room = std::size_t{8} << 20;

}  // namespace

Hold::Hold(Session& session, std::size_t objects) : session(session), objects_(objects) {
  if (session.held_objects_ + objects > most_objects) {
    fail(ErrorCode::limit,
         "the connection is past its limit of {} snapshots and queries, among which a "
         "transaction, a view or a pass over batches counts as {}; let go of some",
         most_objects, heavy);
  }
  session.held_objects_ += objects;
  session.host.statistics.add("held_objects", static_cast<std::int64_t>(objects));
}

Hold::~Hold() {
  session.held_objects_ -= objects_;
  session.host.statistics.add("held_objects", -static_cast<std::int64_t>(objects_));
  session.held_bytes_ -= bytes_;
  session.host.statistics.add("held_bytes", -static_cast<std::int64_t>(bytes_));
}

void Hold::add_bytes(std::size_t bytes) {
  const std::size_t half = session.host.options.max_result_size;
  if ((session.held_bytes_ + bytes) / 2 > half) {
    fail(ErrorCode::limit, "the connection's chunks are past the server's limit of {} bytes",
         2 * half);
  }
  bytes_ += bytes;
  session.held_bytes_ += bytes;
  session.host.statistics.add("held_bytes", static_cast<std::int64_t>(bytes));
}

Interrupt Call::within(double timeout) const {
  Interrupt own = interrupt;
  if (!(timeout >= own.timeout->count())) own.timeout.emplace(timeout);
  return own;
}

class Session::Download final : public wire::Chunks::Server {
 public:
  Download(Session& session, Bytes bytes) : hold_(session), bytes_(std::move(bytes)) {
    hold_.add_bytes(bytes_.size());
    ++session.downloads_;
  }
  Download(const Download&) = delete;
  ~Download() { --hold_.session.downloads_; }

 private:
  kj::Promise<void> read(ReadContext context) override {
    const auto work = [&](Call& /*call*/, auto params, auto results) {
      const std::size_t first = std::min(params.getOffset(), bytes_.size());
      results.setData(
          {bytes_.as<kj::byte>().data() + first, std::min(chunk_size, bytes_.size() - first)});
    };
    return hold_.session.answer("read", Kind::continues, context, work);
  }

  Hold hold_;
  Bytes bytes_;
};

kj::Promise<void> Session::run(std::string_view method, Kind kind,
                               const std::function<void(Call&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  const auto spill = [this](wire::Buffer::Builder out, const Bytes& bytes) {
    out.initDownload().setSize(bytes.size());
    out.getDownload().setChunks(kj::heap<Download>(*this, bytes));
  };
  Call call{ArgumentDecoder(std::bind_front(&Session::take_upload, this)),
            ValueEncoder(*this, {answer_room, host.options.max_result_size}, spill),
            {host.options.max_query_time,
             [this] { return presence.is_cancelled || has_hung_up(presence.socket); }}};
  presence.is_cancelled = false;
  std::optional<std::string> failure;
  try {
    if (host.is_stopping && kind != Kind::continues && uploads_.empty()) {
      fail(ErrorCode::connection, "the server is stopping");
    }
    if (kind == Kind::reads) {
      interruptibly(call.interrupt, [&] { work(call); });
    } else {
      work(call);
    }
  } catch (...) {
    failure = describe_failure();
  }
  if (kind != Kind::continues || failure) drop_uploads();
  host.statistics.record(method, std::chrono::steady_clock::now() - start, failure.has_value(),
                         call.in.bytes(), call.out.bytes());
  if (!failure) return kj::READY_NOW;
  return kj::Exception(kj::Exception::Type::FAILED, "", 0,
                       kj::heapString(failure->data(), failure->size()));
}

void Session::drop_uploads() {
  uploads_.clear();
  upload_hold_.reset();
}

void Session::upload(std::uint32_t number, std::uint64_t offset, capnp::Data::Reader data) {
  if (number == 0 && offset == 0) drop_uploads();
  if (number > uploads_.size() || number >= most_objects ||
      offset != (number == uploads_.size() ? 0 : uploads_[number].size())) {
    fail(ErrorCode::argument, "byte {} of the upload {} is out of order", offset, number);
  }
  (upload_hold_ ? *upload_hold_ : upload_hold_.emplace(*this)).add_bytes(data.size());
  if (number == uploads_.size()) uploads_.emplace_back();
  uploads_[number].append_range(std::as_bytes(std::span(data.begin(), data.size())));
}

Bytes Session::take_upload(wire::Buffer::Reader buffer) {
  if (!buffer.isUpload() || buffer.getUpload() >= uploads_.size()) {
    fail(ErrorCode::argument, "a buffer is neither in its message nor uploaded");
  }
  return Bytes(std::exchange(uploads_[buffer.getUpload()], {}));
}

std::uint64_t Session::keep(const Result& result, std::size_t bytes) {
  while (!kept_.empty() &&
         (kept_.size() == most_kept || kept_bytes_ + bytes > host.options.max_result_size)) {
    forget(kept_.begin()->first);
  }
  kept_.try_emplace(next_kept_, result, bytes);
  kept_bytes_ += bytes;
  return next_kept_++;
}

const Result& Session::kept(std::uint64_t number) const {
  const auto found = kept_.find(number);
  if (found == kept_.end()) {
    fail(ErrorCode::limit,
         "the server keeps the rest of only a connection's latest {} results; run the query again "
         "with its seed",
         most_kept);
  }
  return found->second.first;
}

void Session::forget(std::uint64_t number) {
  if (const auto gone = kept_.extract(number)) kept_bytes_ -= gone.mapped().second;
}

}  // namespace hopyard::rpc
