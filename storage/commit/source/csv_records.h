// CSV text as lines and records. A record is one row's text: several lines if a quoted cell breaks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/files/file_formats.h"

namespace hopyard {

struct Record {
  std::string_view text;  ///< With its line break.
  std::size_t line = 0;
};

/// LF, CRLF and a lone CR each end a line.
std::size_t count_lines(std::string_view text);

/// Up to `most` records that end within `text`, which starts on `line`. Empty lines are none.
std::vector<Record> list_records(std::string_view text, CsvDialect dialect, std::size_t line,
                                 std::size_t most = SIZE_MAX);

/// Whether a record has only blanks and delimiters, as a spreadsheet saves an empty row. Quotes
/// make it a row of empty strings, unless the file quotes every cell.
bool is_blank_record(std::string_view record, CsvDialect dialect, bool quotes_all);

/// Whether a record starts with a # or % that stands alone, unlike those of #python and #N/A.
bool is_comment_record(std::string_view record);

/// Whether text follows a closing quote within a cell. The parser would drop the quotes without a
/// word, and with them every row between a quote left open and the next one.
bool has_stray_quote(std::string_view text, CsvDialect dialect);

/// Removes the blanks before each cell. Where the delimiter is a space, that leaves one for each
/// run of spaces and tabs, and none at the end of a line.
std::string without_padding(std::string_view text, CsvDialect dialect);

}  // namespace hopyard
