#pragma once

#include <hopyard/database.h>

#include "tests/support/scratch_folder.h"

namespace hopyard {

/// An empty database that is removed with the object.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(const OpenOptions& options = {})
      : database_(Database::open(folder_.path(), options)) {}

  Database& operator*() { return database_; }
  Database* operator->() { return &database_; }

 private:
  ScratchFolder folder_;
  Database database_;
};

}  // namespace hopyard
