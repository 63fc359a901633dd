#pragma once

#include <hopyard/import.h>
#include <hopyard/result.h>
#include <hopyard/snapshot.h>
#include <hopyard/transaction.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hopyard {

namespace detail {
class DatabaseEngine;
}

struct SnapshotOptions {
  /// As for Device::find.
  std::string device = "cpu";
  /// The most bytes of a GPU that the graph may take; the rest is read from pinned host memory.
  /// Without it, each array may take four fifths of what is free when it is first used.
  std::optional<std::size_t> device_memory;
  /// From a server: the columns that come with each result, by default all. Any other costs a call
  /// when it is read. A name is "COLUMN", for every type that has it, or "TYPE.COLUMN".
  std::optional<std::vector<std::string>> attributes;
};

struct GuestOptions {
  bool read_only = false;
  /// The most bytes that one result or transaction may take, if that is below the memory limit.
  std::optional<std::size_t> result_limit;
};

struct OpenOptions {
  /// Takes no write lock, and so works beside a writer in another process. Never creates.
  bool read_only = false;
  /// The most bytes that one result may take, and that imports and index builds work within. The
  /// default is half of physical memory, or of the control group's cap or RLIMIT_DATA.
  std::optional<std::size_t> memory_limit;
  /// Where execute() runs its queries.
  SnapshotOptions queries;
};

struct CheckReport {
  std::uint64_t version = 0;
  /// False beside a writer in another process, where only the snapshot files can be read.
  bool read_store = false;
  /// The damaged snapshot files or folders, apart from any that opening the database mended.
  std::vector<std::string> rebuilt;
};

/// A database folder. One process writes it, from open() to close(); any number read.
/// Thread-safe: writes apply in one order, and each is atomic and durable when it returns.
class Database {
 public:
  /// Creates the database if `path` is absent or an empty folder. Throws if it is anything else
  /// that is no database, or if another writer has it.
  static Database open(const std::filesystem::path& path, const OpenOptions& options = {});

  explicit Database(std::unique_ptr<detail::DatabaseEngine> engine);
  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// Runs statements in order, and returns the last one's answer. None runs unless all parse;
  /// outside BEGIN, each commits by itself. `each` sees every answer as it is made.
  Result execute(std::string_view text, const Params& params = {},
                 std::optional<std::uint64_t> seed = {},
                 const std::function<void(const Result&)>& each = {},
                 const Interrupt& interrupt = {});
  /// Whether this thread has run a BEGIN that has not ended.
  bool in_transaction() const;

  /// Adds nodes. An id that exists has the given columns updated and keeps the others. Like every
  /// import, it creates a missing type from the source, and changes nothing unless it returns.
  ImportReport import_nodes(std::string_view type, const Source& source,
                            const ImportOptions& options = {}, const Interrupt& interrupt = {});
  ImportReport import_edges(std::string_view type, const Source& source,
                            const ImportOptions& options = {}, const Interrupt& interrupt = {});
  /// Runs the imports in order as one commit. Only the first for an edge type has a mode: the
  /// others append.
  std::vector<ImportReport> import_all(std::span<const Import> imports,
                                       const Interrupt& interrupt = {});

  Transaction transaction();

  /// The latest version, from this process or another. On a device, it shares the copies of earlier
  /// snapshots that are still held, and uploads only what has changed.
  Snapshot snapshot(const SnapshotOptions& options = {}) const;

  /// The same database for someone else's statements. Nothing that comes from it reads or writes a
  /// path, compacts or checks. Its BEGIN holds for it alone, on any thread, and closing it leaves
  /// this one open.
  Database guest(const GuestOptions& options = {}) const;

  /// Folds all commits into the base and gives back the space of what they deleted, as happens by
  /// itself once they are many. Commits and reads go on meanwhile.
  void compact();
  /// Reads all stored data. Rebuilds damaged snapshot files, and throws ErrorCode::corrupt for
  /// damage that cannot be mended.
  CheckReport check();
  /// Writes the latest version as a new database, into a folder that is absent or empty. Works
  /// beside a writer. Gives that version.
  std::uint64_t backup(const std::filesystem::path& path) const;

  /// Finishes a compaction that is due, and releases the write lock. Snapshots stay valid; other
  /// calls then throw. Closing twice is fine.
  void close();

 private:
  std::unique_ptr<detail::DatabaseEngine> engine_;
};

/// The version that Snapshot::handle named, in any process that sees the database's folder. That
/// works while it is the latest, or any process holds the snapshot. Later it may throw
/// ErrorCode::version_gone.
Snapshot open_snapshot(std::string_view handle, const SnapshotOptions& options = {});

/// Whether any statement of the text writes. Throws if the text does not parse.
bool writes(std::string_view text);

/// As Snapshot::complete, where there are no types.
Completions complete(std::string_view text);

/// Whether the text ends with a semicolon that is outside any string, name or comment.
bool is_complete(std::string_view text);

}  // namespace hopyard
