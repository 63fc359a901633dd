#include "query/api/row_text.h"

#include "storage/model/columns.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr std::size_t piece_bytes = std::size_t{128} << 10;
constexpr std::size_t pieces_at_once = 16;

}  // namespace

std::vector<Column> host_columns(const Table& table) {
  std::vector<Column> columns;
  for (const auto& [name, column] : table) {
    if (column.size() != table[0].column.size()) {
      fail(ErrorCode::argument, "columns {} and {} differ in length", in_quotes(table[0].name),
           in_quotes(name));
    }
    columns.push_back(column.to_host());
  }
  return columns;
}

void write_rows(std::span<const Column> columns, const TextSink& sink,
                FunctionRef<void(TextBuffer&, std::size_t row)> append) {
  const std::size_t rows = columns.empty() ? 0 : columns[0].size();
  std::size_t bytes = 1;
  for (const Column& column : columns) bytes += byte_size(column) + rows;
  const std::size_t piece_rows = std::max(rows * piece_bytes / bytes, 1UZ);
  std::vector<TextBuffer> pieces(pieces_at_once);
  for (std::size_t first = 0; first < rows; first += pieces.size() * piece_rows) {
    Watched::check();
    parallel_for(std::min(rows - first, pieces.size() * piece_rows), piece_rows,
                 [&](std::size_t begin, std::size_t end) {
                   for (std::size_t row = begin; row < end; ++row)
                     append(pieces[begin / piece_rows], first + row);
                 });
    for (TextBuffer& piece : pieces) {
      if (piece.size() != 0) sink(std::string_view(piece));
      piece.clear();
    }
  }
}

}  // namespace hopyard
