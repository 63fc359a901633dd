#include "query/api/database_state.h"

#include "gpu/gpu.h"
#include "query/api/hosts.h"

namespace hopyard::detail {

std::uint64_t fresh_script_number() {
  static std::atomic<std::uint64_t> next = 0;
  return next++;
}

std::uint64_t thread_number() {
  thread_local const std::uint64_t own = fresh_script_number();
  return own;
}

DatabaseState::DatabaseState(const std::string& path, const OpenOptions& options)
    : limit_(options.memory_limit ? MemoryLimit(*options.memory_limit) : MemoryLimit()),
      query_device_(Device::find(options.queries.device)),
      query_memory_(options.queries.device_memory),
      folder_(path, !options.read_only, limit_) {
  if (options.read_only) {
    follower_.latest();
  } else {
    writer_ = std::make_unique<Writer>(folder_);
  }
}

DatabaseState::~DatabaseState() {
  // A child has none of the writer's threads, and closing would wait for them.
  if (!is_writer()) std::ignore = writer_.release();
}

void DatabaseState::require_open() const {
  if (is_closed_) fail(ErrorCode::state, "the database is closed");
}

Writer& DatabaseState::writer() const {
  require_open();
  if (!writer_) fail(ErrorCode::state, "the database is open read-only");
  if (!is_writer()) {
    fail(ErrorCode::state,
         "the database was opened before a fork, so this process can only read it");
  }
  if (writer_->is_drafting())
    fail(ErrorCode::state, "an import's source cannot write to its database");
  return *writer_;
}

std::shared_ptr<const Graph> DatabaseState::latest_graph() {
  require_open();
  std::shared_ptr<const Graph> graph = is_writer() ? writer_->latest() : follower_.latest();
  require_open();
  return graph;
}

SharedBackend DatabaseState::backend_on(const Device* device, std::optional<std::size_t> budget,
                                        MemoryLimit limit) {
  const std::shared_ptr<const Graph> graph = latest_graph();
  if (device == nullptr) return make_backend(graph, limit, device, budget);
  // Under a budget, an earlier base would keep the room that this one needs.
  const auto can_share = [&](const OnDevice& earlier, const Backend& backend) {
    return backend.device() == device && earlier.budget == budget &&
           backend.limit().bytes() == limit.bytes() &&
           (!budget || backend.graph().generation == graph->generation);
  };
  std::vector<SharedBackend> held;  // Dropped outside the scope: the last frees memory.
  const ChangeScope scope;
  const std::lock_guard lock(devices_mutex_);
  std::erase_if(on_devices_, [](const OnDevice& earlier) { return earlier.backend.expired(); });
  SharedBackend backend;
  for (const OnDevice& earlier : on_devices_) {
    const SharedBackend& own = held.emplace_back(earlier.backend.lock());
    if (!backend && own && can_share(earlier, *own)) backend = own->over(graph);
  }
  if (!backend) backend = make_backend(graph, limit, device, budget);
  on_devices_.push_back({backend, budget});
  return backend;
}

// On a device, statements keep what was copied to it for the next.
SharedBackend DatabaseState::query_backend(MemoryLimit limit) {
  SharedBackend latest = backend_on(query_device_, query_memory_, limit);
  if (query_device_ != nullptr) query_backend_ = latest;
  return latest;
}

std::unique_lock<std::recursive_timed_mutex> DatabaseState::lock_changes(Watch& watch) {
  writer();
  std::unique_lock lock(changes_mutex_, std::try_to_lock);
  while (!lock && !lock.try_lock_for(std::chrono::milliseconds(10))) watch.check();
  return lock;
}

std::shared_ptr<PendingWrites> DatabaseState::begun(std::uint64_t script) const {
  if (!is_writer()) return nullptr;
  const std::lock_guard lock(begun_mutex_);
  const auto own = begun_.find(script);
  return own == begun_.end() ? nullptr : own->second;
}

void DatabaseState::set_begun(std::uint64_t script, std::shared_ptr<PendingWrites> pending) {
  if (!is_writer()) return;
  const std::lock_guard lock(begun_mutex_);
  begun_.erase(script);
  if (pending) begun_[script] = std::move(pending);
}

CheckReport DatabaseState::check() {
  if (is_writer()) return writer().check();
  require_open();
  follower_.reset();  // So that every file is opened afresh.
  CheckReport report = check_database(folder_, *latest_graph());
  follower_.reset();
  return report;
}

void DatabaseState::close() {
  if (is_writer() && writer_->is_drafting())
    fail(ErrorCode::state, "an import's source cannot close its database");
  is_closed_ = true;
  follower_.reset();
  query_backend_ = nullptr;
  if (!is_writer()) return;
  {
    const std::lock_guard lock(begun_mutex_);
    begun_.clear();
  }
  writer_->close();
}

}  // namespace hopyard::detail
