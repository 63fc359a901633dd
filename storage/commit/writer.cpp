// Small commits. Whichever thread finds no leader leads all that wait: it checks and applies them
// in turn, and syncs once for the group.
#include "storage/commit/writer.h"

#include "storage/snapshot/array_file.h"
#include "storage/store/records.h"

namespace hopyard {
namespace {

// A larger commit is better written as chunks at once.
constexpr std::size_t most_logged_bytes = std::size_t{64} << 20;

bool is_for_log(std::span<const Operation> operations) {
  std::size_t bytes = 0;
  for (const Operation& operation : operations) {
    const auto* change = std::get_if<RowChange>(&operation);
    if (change == nullptr) return false;
    for (const std::optional<Column>& column : change->rows.columns) {
      if (column) bytes += byte_size(*column);
    }
  }
  return bytes <= most_logged_bytes;
}

}  // namespace

struct Writer::Request {
  enum class Outcome : std::uint8_t { committed, refused, too_large, not_stored, not_tried };

  std::span<const Operation> operations;
  bool is_done = false;
  Outcome outcome = Outcome::not_tried;
  Commit commit;
  std::exception_ptr error;
};

Writer::Writer(Folder folder) : folder_(std::move(folder)) {
  const ExclusiveLock gate = folder_.enter();
  std::optional<ExclusiveLock> claim = folder_.claim_store();
  if (!claim) {
    fail(ErrorCode::locked, "{} is open for writing elsewhere; close that, or open it read-only",
         folder_.path());
  }
  reopen();  // If it throws, the claim goes before the gate opens.
  lock_.emplace(*std::move(claim));
}

void Writer::reopen() {
  const Watched unwatched(nullptr);
  is_broken_ = true;
  head_.reset();
  head_.emplace(folder_, last_commit_);
  publish();
  is_broken_ = false;
}

void Writer::repair() {
  if (!is_broken_) return;
  const std::lock_guard generating(generating_);
  const std::lock_guard committing(committing_);
  if (!lock_) fail(ErrorCode::state, "the database is closed");
  if (is_broken_) reopen();
}

void Writer::publish() {
  latest_ = publish_version(head_->live, head_->generation);
  last_commit_ = head_->live.version();
}

Commit Writer::commit(std::span<const Operation> operations) {
  using Outcome = Request::Outcome;
  for (bool has_failed = false; is_for_log(operations);) {
    repair();
    Request request{operations};
    wait_for_group(request);
    if (request.outcome == Outcome::committed) return std::move(request.commit);
    if (request.outcome == Outcome::refused) std::rethrow_exception(request.error);
    if (request.outcome == Outcome::too_large) break;
    if (request.outcome == Outcome::not_tried) continue;
    // The repair takes it out of the store again. The cause may be one that has passed.
    try {
      repair();
    } catch (const Error&) {
      has_failed = true;
    }
    if (std::exchange(has_failed, true)) std::rethrow_exception(request.error);
  }
  Commit commit;
  commit_generation([&](Draft& draft, LiveGraph& live) { commit = draft.run(live, operations); });
  return commit;
}

void Writer::wait_for_group(Request& request) {
  std::unique_lock lock(queue_mutex_);
  queue_.push_back(&request);
  group_done_.wait(lock, [&] { return request.is_done || !has_leader_; });
  if (request.is_done) return;
  has_leader_ = true;
  const std::vector<Request*> group = std::exchange(queue_, {});
  lock.unlock();
  log_group(group);
  lock.lock();
  for (Request* member : group) member->is_done = true;
  has_leader_ = false;
  group_done_.notify_all();
}

void Writer::log_group(std::span<Request* const> group) {
  std::unique_lock committing(committing_);
  if (is_broken_) return;
  bool is_due = false;
  try {
    std::vector<LogEntry> entries;
    for (Request* request : group) {
      if (std::optional<LogEntry> entry = edit(*request)) entries.push_back(*std::move(entry));
    }
    if (!entries.empty()) {
      head_->append(entries);
      publish();
    }
    is_due = !head_->due_types(false).empty();
  } catch (...) {
    is_broken_ = true;
    for (Request* request : group) {
      request->outcome = Request::Outcome::not_stored;
      request->error = std::current_exception();
    }
  }
  committing.unlock();
  if (is_due) ask_for_upkeep();
}

// None if the request changes nothing.
std::optional<LogEntry> Writer::edit(Request& request) {
  LiveGraph& live = head_->live;
  try {
    Editor editor(live, *head_->generation);
    for (const Operation& operation : request.operations)
      editor.run(std::get<RowChange>(operation));
    const LogRecord record{live.version() + 1, std::move(editor.edits)};
    request.outcome = Request::Outcome::too_large;
    if (byte_size(record) <= most_logged_bytes) {
      std::optional<LogEntry> entry;
      if (!record.edits.empty()) {
        entry = encode_log_record(record);
        live.keep(record.number);
      }
      request.outcome = Request::Outcome::committed;
      request.commit = {live.version(), std::move(editor.edge_ids)};
      return entry;
    }
  } catch (const DamagedFiles&) {
    throw;
  } catch (...) {
    request.outcome = Request::Outcome::refused;
    request.error = std::current_exception();
  }
  live.undo();
  return std::nullopt;
}

CheckReport Writer::check() {
  CheckReport report;
  with_repair([&] {
    report = check_files(*head_->generation);
    if (!is_intact(head_->base, *head_->generation) && report.rebuilt.empty()) {
      report.rebuilt.push_back(head_->base.folder());
    }
    check_store(head_->store, report);
    if (!report.rebuilt.empty()) {
      const std::lock_guard committing(committing_);
      reopen();
    }
    check_ends(*latest());
    report.version = latest()->version;
  });
  return report;
}

void Writer::shut_down() noexcept {
  std::unique_lock queue(queue_mutex_);
  is_closing_ = true;
  std::jthread upkeep = std::move(upkeep_);
  queue.unlock();
  upkeep = {};
  try {
    with_repair([&] { fold_log(false); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next open recovers
  }
  const std::lock_guard generating(generating_);
  const std::lock_guard committing(committing_);
  try {
    if (!is_broken_) {
      head_->store.flush();
      head_->tail->settle();
      const Generation& last = *latest()->generation;
      for (const std::string& table : last.manifest.folders) {
        if (!table.empty()) LateSyncs::catch_up(last.folder + "/" + table);
      }
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): all is durable already
  }
  is_broken_ = true;
  head_.reset();
  latest_ = nullptr;
  folder_.base().retire();
  lock_.reset();
}

}  // namespace hopyard
