// Boost.JSON would pass on DEL, C1 controls and bytes that are not UTF-8.
#include <boost/locale/utf.hpp>

#include "query/api/row_text.h"

namespace hopyard {
namespace {

namespace utf = boost::locale::utf;
using namespace std::string_view_literals;

// Control characters, line separators, and what changes the direction of text.
bool is_control(utf::code_point point) {
  return point < 0x20 || (point >= 0x7F && point <= 0x9F) || point == 0x61C || point == 0x200E ||
         point == 0x200F || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

void append_string(TextBuffer& out, std::string_view text) {
  out.push_back('"');
  for (const char* at = text.begin(); at != text.end();) {
    if (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') {
      out.push_back(*at++);
      continue;
    }
    const char* start = at;
    const utf::code_point point = utf::utf_traits<char>::decode(at, text.end());
    if (point == utf::illegal || point == utf::incomplete) {
      out.append("\\ufffd"sv);
      at = start + 1;
    } else if (const std::size_t known = "\"\\\n\r\t"sv.find(*start); known != text.npos) {
      out.push_back('\\');
      out.push_back("\"\\nrt"[known]);
    } else if (is_control(point)) {
      fmt::format_to(fmt::appender(out), "\\u{:04x}", point);
    } else {
      out.append(start, at);
    }
  }
  out.push_back('"');
}

void append_cell(TextBuffer& out, const Column& column, std::size_t row) {
  const Kind kind = column.type().kind;
  if (column.is_null(row)) {
    out.append("null"sv);
  } else if (kind == Kind::string) {
    append_string(out, column.string(row));
  } else {
    if (kind == Kind::timestamp) out.push_back('"');
    append_value(out, column, row, /*finite_only=*/true);
    if (kind == Kind::timestamp) out.push_back('"');
  }
}

}  // namespace

void write_json_rows(const Table& table, bool follows_rows, const TextSink& sink) {
  const std::vector<Column> columns = host_columns(table);
  std::vector<std::string> keys;
  for (const NamedColumn& named : table) {
    TextBuffer key;
    append_string(key, named.name);
    keys.push_back(fmt::format("{}{}: ", keys.empty() ? "{" : ", ", std::string_view(key)));
  }
  write_rows(columns, sink, [&](TextBuffer& out, std::size_t row) {
    if (row != 0 || follows_rows) out.append(",\n "sv);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      out.append(keys[i]);
      append_cell(out, columns[i], row);
    }
    out.push_back('}');
  });
}

void write_json(const Table& table, const TextSink& sink) {
  sink(json_start);
  write_json_rows(table, false, sink);
  sink(json_end);
}

}  // namespace hopyard
