#pragma once

#include "storage/commit/source/column_mapping.h"
#include "storage/commit/source/csv_records.h"

namespace hopyard {

struct SampleRow {
  Record record;
  std::vector<std::string> cells;

  /// Whether it may be a comment.
  bool has_hash() const { return record.text.starts_with('#') || is_comment_record(record.text); }
  std::size_t count_filled() const;
};

/// The first rows of a file that are not blank, as one delimiter would split them.
struct CsvSample {
  CsvSample(std::string_view text, std::size_t first_line, CsvDialect dialect, bool padded);

  std::vector<std::string> split(std::string_view record) const;
  /// The rows from `first` on that cannot be comments.
  std::vector<const SampleRow*> plain_rows(std::size_t first = 0) const;
  /// The number of cells that most of those have; 0 without any.
  std::size_t usual_width() const;

  CsvDialect dialect;
  bool padded;  ///< Whether the blanks before a cell are no part of it.
  std::vector<SampleRow> rows;
  bool quotes_all = false;  ///< Whether the first row starts with a quote.
  const char* end;          ///< Of the text that was looked at.
};

/// How a row would fare as data. Any text is a STRING, so only cells of other types tell.
struct Fit {
  Fit(const Request& request, const Mapping& mapping, std::span<const std::string> cells);

  std::size_t good = 0;
  std::size_t bad = 0;
  std::size_t good_keys = 0;
  std::size_t bad_keys = 0;
};

}  // namespace hopyard
