#pragma once

#include "storage/commit/source/conventions.h"
#include "storage/files/file_formats.h"

namespace hopyard {

struct CsvLayout {
  CsvDialect dialect;
  bool padded = false;  ///< Whether the blanks before a cell are no part of it.
  /// One for each column; empty strings without a header.
  std::vector<std::string> names;
  /// Positions past the names are the parts of the last cell, in Graph-Learn's files.
  Mapping mapping;
  Conventions conventions;
  bool quotes_all = false;
  std::size_t data_start = 0;  ///< The bytes of titles, comments and header.
};

/// Tells a file's layout from the declared columns and its start, which is on `line`. Throws where
/// two layouts are possible, or a row that might be data would be dropped. If only blank lines and
/// comments are in sight, the layout has no columns, and its data_start lies past them.
CsvLayout find_layout(std::string_view start, std::size_t line, const std::string& path,
                      const Request& request);

}  // namespace hopyard
