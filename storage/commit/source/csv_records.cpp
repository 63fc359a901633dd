#include "storage/commit/source/csv_records.h"

#include <algorithm>

#include "storage/commit/source/files_module.h"
#include "storage/model/cast_number.h"

namespace hopyard {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_break(char c) { return c == '\n' || c == '\r'; }

// The length of the first record or empty line, with its line break; 0 if it does not end.
std::size_t record_length(std::string_view text, CsvDialect dialect) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == dialect.quote) return file_formats().first_record(text, dialect);
    if (is_break(text[at])) return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
  }
  return 0;
}

// The quote that closes the one at `open`.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t at = text.find(text[open], open + 1);
  while (at != npos && at + 1 < text.size() && text[at + 1] == text[open]) {
    at = text.find(text[open], at + 2);
  }
  return at;
}

}  // namespace

std::size_t count_lines(std::string_view text) {
  // Blocks of a fixed size with a narrow sum, which compilers vectorise.
  constexpr std::size_t block = 128;
  const auto ends_line = [](const char* at) {
    return (at[0] == '\n') | ((at[0] == '\r') & (at[1] != '\n'));
  };
  std::size_t lines = 0;
  for (; text.size() > block; text.remove_prefix(block)) {
    std::uint8_t in_block = 0;
    for (std::size_t i = 0; i < block; ++i) in_block += ends_line(text.data() + i);
    lines += in_block;
  }
  for (; text.size() > 1; text.remove_prefix(1)) lines += ends_line(text.data());
  return lines + (!text.empty() && is_break(text[0]) ? 1 : 0);
}

std::vector<Record> list_records(std::string_view text, CsvDialect dialect, std::size_t line,
                                 std::size_t most) {
  std::vector<Record> records;
  while (records.size() < most) {
    const std::string_view record = text.substr(0, record_length(text, dialect));
    if (record.empty()) break;
    if (!is_break(record[0])) records.push_back({record, line});
    line += count_lines(record);
    text.remove_prefix(record.size());
  }
  return records;
}

bool is_blank_record(std::string_view record, CsvDialect dialect, bool quotes_all) {
  return std::ranges::all_of(record, [&](char c) {
    return is_blank(c) || c == dialect.delimiter || (quotes_all && c == dialect.quote);
  });
}

bool is_comment_record(std::string_view record) {
  return record.size() > 1 && (record[0] == '#' || record[0] == '%') && is_blank(record[1]);
}

bool has_stray_quote(std::string_view text, CsvDialect dialect) {
  if (dialect.quote == 0) return false;
  const auto parts_cells = [&](char c) { return c == dialect.delimiter || is_break(c); };
  for (std::size_t at = text.find(dialect.quote); at != npos; at = text.find(dialect.quote, at)) {
    // Within an unquoted cell, as in 5" disk, a quote is plain text.
    if (at > 0 && !parts_cells(text[at - 1])) {
      ++at;
      continue;
    }
    at = closing_quote(text, at);
    if (at == npos) return false;
    for (++at; at < text.size() && !parts_cells(text[at]); ++at) {
      if (!is_blank(text[at])) return true;
    }
  }
  return false;
}

std::string without_padding(std::string_view text, CsvDialect dialect) {
  const bool by_blanks = dialect.delimiter == ' ';
  std::string result(text.size(), '\0');
  char* out = result.data();
  bool cell_starts = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = by_blanks && text[at] == '\t' ? ' ' : text[at];
    if (cell_starts && c == ' ') continue;
    if (cell_starts && c == dialect.quote) {
      const std::size_t close = std::min(closing_quote(text, at), text.size() - 1);
      out += text.copy(out, close + 1 - at, at);
      at = close;
      cell_starts = false;
      continue;
    }
    if (by_blanks && is_break(c) && out != result.data() && out[-1] == ' ') --out;
    *out++ = c;
    cell_starts = c == dialect.delimiter || is_break(c);
  }
  result.resize(out - result.data());
  return result;
}

}  // namespace hopyard
