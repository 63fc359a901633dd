#include "storage/model/arrow_table.h"

#include "storage/model/arrow_stream.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

DataType stated_type(const ArrowSchema& schema, std::span<const ArrowBatch> batches,
                     std::size_t position) {
  DataType type = ArrowField::type_of(schema);
  if (!ArrowField::holds_lists(schema)) {
    const std::string_view format = schema.format;
    const bool has_fraction = format.starts_with("d:") && format[format.find(',') + 1] != '0';
    return has_fraction ? DataType{Kind::float64}
                        : DataType{type.kind == Kind::half ? Kind::float32 : type.kind};
  }
  for (const ArrowBatch& batch : batches) {
    for (std::size_t row = 0; type.dim == 0 && row < batch.size; ++row) {
      const Lists list = batch.fields[position].lists(row, 1);
      if (list.valid.empty() || list.valid[0] != 0) type.dim = list.elements.size();
    }
  }
  return {type.kind == Kind::half && type.dim != 0 ? Kind::half : Kind::float32, type.dim};
}

}  // namespace

Table read_whole_stream(ArrowArrayStream& stream) {
  ArrowStreamReader reader(stream, "the Arrow stream");
  const std::vector<std::string> names = reader.names();
  std::vector<ArrowBatch> batches;
  while (std::optional<ArrowBatch> batch = reader.next()) {
    if (!batch->valid.empty()) fail(ErrorCode::data, "the Arrow stream has null in place of a row");
    if (batch->size != 0) batches.push_back(*std::move(batch));
  }
  Table table;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const ArrowSchema& schema = reader.field(at);
    if (!ArrowField::supports(schema)) {
      fail(ErrorCode::data, "the column {} (Arrow format {}) cannot be sent; convert or drop it",
           in_quotes(names[at]), in_quotes(schema.format));
    }
    const DataType type = stated_type(schema, batches, at);
    ColumnBuilder column(type);
    for (const ArrowBatch& batch : batches) {
      const auto refuse = [&](std::size_t row, Verdict verdict) {
        fail(ErrorCode::data, "row {}, column {}: {} is {}", column.size() + row,
             in_quotes(names[at]), in_quotes(batch.fields[at].text(row)), describe(verdict));
      };
      column.append(batch.fields[at].read(0, batch.size, type, {}, refuse));
    }
    table.push_back({names[at], column.finish()});
  }
  return table;
}

}  // namespace hopyard
