#pragma once

#include "storage/commit/source/csv_layout.h"
#include "storage/commit/source/csv_text.h"

namespace hopyard {

/// A text file whose layout is known, and whose next text is its first row.
struct CsvFile {
  /// None if it holds neither a header nor a row.
  static std::optional<CsvFile> open(const InputFile& file, const Request& request);

  std::size_t width() const { return layout.names.size(); }
  /// The most rows that the parser is to split at once.
  std::size_t batch_rows(const Request& request) const;
  /// A piece from `text`, as the parser is to see it.
  Array<char> without_padding(Array<char> piece) const;

  CsvText text;
  CsvLayout layout;
  std::size_t line;
};

/// For text whose first record does not end.
[[noreturn]] void fail_endless(const std::string& path, std::size_t line, std::string_view text);

}  // namespace hopyard
