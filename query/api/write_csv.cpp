#include <algorithm>

#include "query/api/row_text.h"

namespace hopyard {
namespace {

// An empty or blank string is quoted, which tells it from null and from a blank line.
void append_csv_string(TextBuffer& out, std::string_view text) {
  const auto special = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  if (text.find_first_not_of(" \t") != text.npos && std::ranges::none_of(text, special)) {
    out.append(text);
    return;
  }
  out.push_back('"');
  for (const char c : text) {
    if (c == '"') out.push_back(c);
    out.push_back(c);
  }
  out.push_back('"');
}

void append_csv_cell(TextBuffer& out, const Column& column, std::size_t row) {
  if (column.type().kind == Kind::string) {
    append_csv_string(out, column.string(row));
    return;
  }
  const bool has_commas = column.type().dim > 1;
  if (has_commas) out.push_back('"');
  append_value(out, column, row, /*finite_only=*/false);
  if (has_commas) out.push_back('"');
}

}  // namespace

void write_csv_rows(const Table& table, const TextSink& sink) {
  const std::vector<Column> columns = host_columns(table);
  write_rows(columns, sink, [&](TextBuffer& out, std::size_t row) {
    for (const Column& column : columns) {
      if (!column.is_null(row)) append_csv_cell(out, column, row);
      out.push_back(&column == &columns.back() ? '\n' : ',');
    }
  });
}

void write_csv(const Table& table, const TextSink& sink) {
  TextBuffer header;
  for (const NamedColumn& named : table) {
    append_csv_string(header, named.name);
    header.push_back(&named == &table.back() ? '\n' : ',');
  }
  sink(std::string_view(header));
  write_csv_rows(table, sink);
}

}  // namespace hopyard
