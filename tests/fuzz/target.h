#pragma once

#include <hopyard/database.h>

#include <string_view>

#include "tests/support/scratch_folder.h"

namespace hopyard::fuzz {

/// The shop of the query tests, in a scratch folder.
class Target {
 public:
  Target();

  /// Gives the text to every call that takes one, and tells whether it ran without an error.
  /// Whatever it throws is a fault.
  bool run(std::string_view text);

 private:
  ScratchFolder folder_;
  Database database_;
  Snapshot shop_;
};

}  // namespace hopyard::fuzz
