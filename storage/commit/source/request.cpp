#include "storage/commit/source/request.h"

#include <algorithm>

#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::size_t most_batch_rows = 65536;
constexpr std::size_t least_batch_bytes = std::size_t{256} << 10;
constexpr std::size_t most_batch_bytes = std::size_t{32} << 20;
// Text is read up to sixteen batches ahead.
constexpr std::size_t batches_in_limit = 64;

void check_columns(const ImportOptions& options, const Wanted& wanted) {
  std::vector<std::string_view> names;
  names.reserve(wanted.columns.size());
  for (const ColumnDef& column : wanted.columns) names.push_back(column.name);
  for (const auto& [name, source] : options.columns) {
    const std::size_t column = std::ranges::find(names, name) - names.begin();
    if (std::holds_alternative<std::monostate>(source)) {
      if (column < wanted.keys)
        fail(ErrorCode::argument, "in the option columns: {} cannot be left out", name);
    } else if (column == names.size()) {
      fail(ErrorCode::schema, "in the option columns: {}", no_such("declared column", name, names));
    }
    if (const auto* position = std::get_if<std::int64_t>(&source); position && *position < 0) {
      fail(ErrorCode::argument, "in the option columns: positions count from 0, but {} has {}",
           in_quotes(name), *position);
    }
  }
}

void check_dialect(const ImportOptions& options) {
  const auto usable = [](char c) { return c != '\n' && c != '\r' && (c & 0x80) == 0; };
  const char delimiter = options.delimiter.value_or(',');
  const char quote = options.quote.value_or('"');
  if (!usable(delimiter) || !usable(quote) || delimiter == 0 || delimiter == quote) {
    fail(ErrorCode::argument,
         "delimiter and quote must be different ASCII characters, and no line break");
  }
}

void check_time_format(const std::string& format) {
  if (format.contains('%')) return;
  if (format == "s" || format == "ms" || format == "us" || format == "ns") return;
  fail(ErrorCode::argument,
       "time_format is 's', 'ms', 'us', 'ns' or a strptime pattern such as '%d/%m/%Y', not {}",
       in_quotes(format));
}

DecimalMark decimal_mark(std::optional<char> decimal) {
  if (!decimal) return DecimalMark::unknown;
  return choose<DecimalMark>("decimal mark", std::string(1, *decimal),
                             {{".", DecimalMark::point}, {",", DecimalMark::comma}});
}

}  // namespace

Request::Request(const ImportOptions& options, const Wanted& wanted, MemoryLimit limit)
    : options(options),
      wanted(wanted),
      cast{.time_format = options.time_format.value_or(""),
           .nulls = options.nulls,
           .decimal_mark = decimal_mark(options.decimal)},
      batch_bytes(
          std::clamp(limit.bytes() / batches_in_limit, least_batch_bytes, most_batch_bytes)) {
  check_columns(options, wanted);
  check_dialect(options);
  if (options.time_format) check_time_format(*options.time_format);
  if (options.format) format = parse_format(*options.format);
  std::size_t row_bytes = 1;
  for (const ColumnDef& column : columns)
    row_bytes += std::max<std::size_t>(column.type.width(), 8);
  batch_rows = std::clamp<std::size_t>(batch_bytes / row_bytes, 1, most_batch_rows);
}

const SourceColumn* Request::given(std::size_t column) const {
  // A condition may read a column that is left out.
  if (column >= wanted.declared() && columns[column].name != "edge_id") return nullptr;
  const auto found = options.columns.find(columns[column].name);
  return found == options.columns.end() ? nullptr : &found->second;
}

bool Request::leaves_out(std::string_view name) const {
  const auto found = options.columns.find(std::string(name));
  return found != options.columns.end() && std::holds_alternative<std::monostate>(found->second);
}

FileFormat parse_format(std::string_view name) {
  using enum FileFormat;
  return choose<FileFormat>(
      "format", name,
      {{"csv", csv}, {"tsv", csv}, {"parquet", parquet}, {"arrow", arrow}, {"npy", npy}});
}

}  // namespace hopyard
