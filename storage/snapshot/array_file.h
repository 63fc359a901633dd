// A file of one flat array, followed by a trailer with its size, checksum and modification time.
// The array starts at offset 0, so that it can be mapped with huge pages.
#pragma once

#include <hopyard/array.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "storage/model/buffer.h"
#include "storage/store/file.h"

struct XXH3_state_s;

namespace hopyard {

/// While it lives, large files that this thread starts are not synced. This process trusts them;
/// any other computes their checksum, and syncs them, when it first opens them.
class LateSyncs {
 public:
  LateSyncs();
  LateSyncs(const LateSyncs&) = delete;
  ~LateSyncs();

  /// Syncs those that this process has left in the folder.
  static void catch_up(const std::string& folder);
};

/// The file appears under its name only when it is whole and, but for LateSyncs, on disk.
class ArrayWriter {
 public:
  explicit ArrayWriter(std::string path);
  ~ArrayWriter();

  template <class T>
  void append(std::span<const T> values) {
    append_bytes(std::as_bytes(values));
  }
  void finish();

 private:
  void append_bytes(std::span<const std::byte> bytes);
  void write(std::span<const std::byte> bytes);

  std::string path_;
  std::optional<File> file_;
  Buffer<std::byte> pending_;
  std::uint64_t size_ = 0;
  bool may_sync_late_;
  std::shared_ptr<XXH3_state_s> checksum_;
};

void write_array(const std::string& path, std::span<const std::byte> bytes);

/// None if the file is missing or damaged. The checksum is computed only when the file's time is
/// not the one it was written with.
std::optional<Bytes> map_array(const File& file);
std::optional<Bytes> map_array(const std::string& path);

/// Computes the checksum whatever the time. A file that fails is marked, where that is allowed, so
/// that map_array refuses it too.
bool verify_array(const File& file);

}  // namespace hopyard
