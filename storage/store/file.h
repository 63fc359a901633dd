// Every operation on our own files passes through here. Failures throw ErrorCode::storage, with the
// path and the system's reason.
#pragma once

#include <hopyard/array.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/model/workspace.h"

namespace hopyard {

class File {
 public:
  struct Status {
    std::uint64_t size;
    std::int64_t modified_seconds;
    std::int64_t modified_nanoseconds;
    bool unlinked;
  };

  /// A file or folder, for reading; none if it is not there.
  static std::optional<File> open(const std::string& path);
  /// An empty file, for writing.
  static File create(const std::string& path);
  /// An empty file in the folder that has no name, and so goes when it is closed and unmapped.
  static File temporary(const std::string& folder);
  /// A file that is there, for writing in place.
  static File edit(const std::string& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  Status status() const;
  /// The whole file, read-only. The mapping outlives the file.
  Bytes map() const;
  void read(std::uint64_t offset, std::span<std::byte> out) const;

  /// Appends, and starts the disk on it.
  void write(std::span<const std::byte> bytes);
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes) const;
  /// False where that is not allowed.
  bool set_modified(std::int64_t seconds, std::int64_t nanoseconds = 0) const;
  void sync() const;

  /// Waits. The lock lasts until this process and every forked child has closed the file.
  void lock_shared() const;

 private:
  friend class ExclusiveLock;
  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  bool lock(int operation) const;

  int descriptor_;
  std::string path_;
  std::uint64_t written_ = 0;
};

/// A lock on a file or folder that excludes other threads and processes alike. A forked child never
/// holds it, so it dies with the process that took it.
class ExclusiveLock {
 public:
  static ExclusiveLock take(File file);
  /// None if someone else holds a lock on the file.
  static std::optional<ExclusiveLock> try_take(File file);

  ExclusiveLock(ExclusiveLock&&) noexcept = default;
  ExclusiveLock& operator=(ExclusiveLock&&) = delete;
  ~ExclusiveLock();

 private:
  explicit ExclusiveLock(File file);
  File file_;
};

/// Puts its spools into temporary files in the folder.
Workspace workspace_in(const std::string& folder, MemoryLimit limit);

/// With any missing parents, durably. Does nothing if the folder is there.
void make_folder(const std::string& path);
/// The names in a folder; none if it is not there.
std::vector<std::string> list_folder(const std::string& path);
void sync_folder(const std::string& path);
void rename_file(const std::string& from, const std::string& to);
/// Removes a file or a whole folder as far as it can: what is left only wastes space.
void discard(const std::string& path) noexcept;

}  // namespace hopyard
