#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "storage/commit/check.h"
#include "storage/commit/head.h"
#include "storage/commit/planned_import.h"
#include "storage/model/watch.h"

namespace hopyard {

/// The one writer of a database. It checks, numbers and orders every commit. Thread-safe.
class Writer {
 public:
  /// Throws ErrorCode::locked if there is another.
  explicit Writer(Folder folder);
  ~Writer() { close(); }

  /// Never waits for a commit.
  std::shared_ptr<const Graph> latest() const { return latest_; }

  Commit commit(std::span<const Operation> operations);
  /// As one commit.
  std::vector<ImportReport> import_all(std::span<const ImportCall> imports, Watch& watch);

  /// Folds every commit so far into the base, while later ones go on.
  void compact() {
    with_repair([&] { fold_log(true); });
  }
  CheckReport check();

  /// Whether this thread is reading an import's source, which may then call nothing else here.
  bool is_drafting() const { return drafting_thread_ == std::this_thread::get_id(); }

  /// Waits for the work in progress and for a compaction that is due, then gives up the lock.
  void close() noexcept { std::call_once(closing_, &Writer::shut_down, this); }

 private:
  struct Request;
  using Write = FunctionRef<void(Draft&, LiveGraph&)>;

  // Logged commits, in writer.cpp.
  void wait_for_group(Request& request);
  void log_group(std::span<Request* const> group);
  std::optional<LogEntry> edit(Request& request);
  void publish();
  void repair();
  void reopen();
  void shut_down() noexcept;

  // New generations, in writer_generations.cpp.
  void with_repair(FunctionRef<void()> work);
  // The watch may stop it until the store takes the commit.
  void commit_generation(Write write, Watch* watch = nullptr);
  void fold_log(bool all_that_changed);
  void install(Draft& draft, TailWriter tail, LiveGraph live,
               std::unique_lock<std::mutex>& committing);
  void ask_for_upkeep();
  void keep_up(const std::stop_token& stop);

  const Folder folder_;
  std::optional<ExclusiveLock> lock_;
  std::once_flag closing_;
  std::atomic<std::thread::id> drafting_thread_;

  // Whoever takes both takes `generating_` first. Replacing `head_` needs both.
  std::mutex generating_;
  std::mutex committing_;
  std::optional<Head> head_;
  std::atomic<bool> is_broken_ = false;
  std::uint64_t last_commit_ = UINT64_MAX;  // Later ones in the store were never acknowledged.
  std::atomic<std::shared_ptr<const Graph>> latest_;

  std::mutex queue_mutex_;  // Guards the rest, and is never held while another is taken.
  std::condition_variable group_done_;
  std::vector<Request*> queue_;
  bool has_leader_ = false;
  std::condition_variable_any upkeep_asked_;
  bool is_upkeep_asked_ = false;
  bool is_closing_ = false;
  std::jthread upkeep_;
};

}  // namespace hopyard
