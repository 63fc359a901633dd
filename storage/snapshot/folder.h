#pragma once

#include <optional>
#include <string>

#include "storage/snapshot/base.h"
#include "storage/store/file.h"

namespace hopyard {

inline constexpr int format_version = 1;

/// A database's folder: its format marker, its locks, and where its parts are.
class Folder {
 public:
  /// Throws unless `path` is a database in a format that this version reads. With `create`, an
  /// absent path or an empty folder becomes an empty database first.
  Folder(const std::string& path, bool create, MemoryLimit limit = {});

  const std::string& path() const { return path_; }
  std::string store_path() const;
  Base base() const;

  /// Held while creating, opening for writing or recovering, which others wait for.
  ExclusiveLock enter() const;
  /// Held for as long as the store is open. Ask only after enter(). None if a writer has it.
  std::optional<ExclusiveLock> claim_store() const;

  /// Makes a database in `path`, which is absent or an empty folder. fill(change) gives its
  /// catalogue. One that is cut short is no database.
  static void create(const std::string& path, FunctionRef<Catalog(Change&)> fill);

 private:
  void initialise() const;

  std::string path_;
  MemoryLimit limit_;
};

}  // namespace hopyard
