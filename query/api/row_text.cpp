#include "query/api/row_text.h"

#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10;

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

void write_rows(std::span<const Column> columns, TextBuffer& out, const TextSink& sink,
                FunctionRef<void(std::size_t)> append) {
  for (std::size_t row = 0; !columns.empty() && row < columns[0].size(); ++row) {
    append(row);
    if (out.size() < piece_bytes) continue;
    Watched::check();
    sink(std::string_view(out));
    out.clear();
  }
}

}  // namespace hopyard
