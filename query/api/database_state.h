#pragma once

#include <hopyard/database.h>
#include <unistd.h>

#include <map>

#include "query/api/selected.h"
#include "storage/commit/writer.h"
#include "storage/snapshot/follower.h"

namespace hopyard::detail {

class PendingWrites;

/// Never given twice, so no one inherits a forgotten transaction.
std::uint64_t fresh_script_number();
/// One such for each thread.
std::uint64_t thread_number();

class DatabaseState {
 public:
  DatabaseState(const std::string& path, const OpenOptions& options);
  ~DatabaseState();

  MemoryLimit limit() const { return limit_; }
  /// Throws unless this process may write.
  Writer& writer() const;
  std::shared_ptr<const Graph> latest_graph();
  /// Of the latest version.
  SharedBackend backend_on(const Device* device, std::optional<std::size_t> budget,
                           MemoryLimit limit);
  CheckReport check();
  void close();

  /// For statements.
  SharedBackend query_backend(MemoryLimit limit);
  /// As Host::lock_changes.
  std::unique_lock<std::recursive_timed_mutex> lock_changes(Watch& watch);
  /// The transaction that a BEGIN of this thread or guest has opened, or null.
  std::shared_ptr<PendingWrites> begun(std::uint64_t script) const;
  void set_begun(std::uint64_t script, std::shared_ptr<PendingWrites> pending);

 private:
  struct OnDevice {
    std::weak_ptr<const Backend> backend;
    std::optional<std::size_t> budget;
  };

  bool is_writer() const { return writer_ && getpid() == opener_; }
  void require_open() const;

  const MemoryLimit limit_;
  const Device* const query_device_;
  const std::optional<std::size_t> query_memory_;
  std::atomic<SharedBackend> query_backend_;
  std::mutex devices_mutex_;  // Within a ChangeScope.
  std::vector<OnDevice> on_devices_;

  std::recursive_timed_mutex changes_mutex_;
  mutable std::mutex begun_mutex_;  // Never taken in a forked child.
  std::map<std::uint64_t, std::shared_ptr<PendingWrites>> begun_;

  const Folder folder_;
  const pid_t opener_ = getpid();
  std::unique_ptr<Writer> writer_;
  Follower follower_{folder_};
  std::atomic<bool> is_closed_ = false;
};

}  // namespace hopyard::detail
