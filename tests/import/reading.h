#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "storage/commit/source/row_reader.h"
#include "tests/support/scratch_folder.h"

namespace hopyard {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

inline constexpr DataType integer{Kind::int64}, single{Kind::float32}, real{Kind::float64},
    boolean{Kind::boolean}, text{Kind::string}, timestamp{Kind::timestamp};

/// The columns of a type. The keys are `id`, or `src` and `dst`.
using Declared = std::vector<ColumnDef>;

/// A reader, with all that it borrows apart from the source.
struct Reading {
  Reading(const Source& given, const Declared& declared, ImportOptions chosen = {})
      : source(given, {}),
        options(std::move(chosen)),
        wanted{declared, declared[0].name == "src" ? 2UZ : 1UZ} {}

  OpenSource source;
  ImportOptions options;
  Wanted wanted;
  ImportReport report;
  RowReader reader{source, options, wanted, report};
};

struct Outcome {
  /// Cells joined by "|", with "null" for a null and "-" for a column that the source lacks.
  std::vector<std::string> rows;
  ImportReport report;
  std::string error;
};

/// Reads the whole source. A failure ends it, and is kept.
Outcome read(const Source& source, const Declared& declared, const ImportOptions& options = {});
/// The rows, or the message of the failure alone.
std::vector<std::string> rows(const Source& source, const Declared& declared,
                              const ImportOptions& options = {});
std::string error(const Source& source, const Declared& declared,
                  const ImportOptions& options = {});

/// A test with a folder of its own.
class WithFiles : public ::testing::Test {
 protected:
  std::string path(const std::string& name) const { return folder_ / name; }
  /// Writes a file, and gives its path.
  std::string file(std::string_view content, const std::string& name = "t.csv") const;

 private:
  ScratchFolder folder_;
};

}  // namespace hopyard
