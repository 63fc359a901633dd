#include "storage/commit/source/convert.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/commit/source/column_names.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

// A vector from a column for each element. It is null where all of them are.
template <class T>
Column read_range(Positions range, std::size_t column, DataType type, std::size_t rows,
                  ReadColumn read, std::vector<Fault>& faults) {
  const DataType element{std::same_as<T, float> ? Kind::float32 : Kind::float64};
  Buffer<T> elements(rows * range.count);
  Buffer<std::uint8_t> element_valid;
  Buffer<std::uint8_t> valid(rows, 0);
  // One fault for each row, however many of its cells are bad.
  std::vector<bool> faulty(rows);
  for (std::size_t i = 0; i < range.count; ++i) {
    const Column part = read(range.first + i, element, [&](std::size_t row, Verdict verdict) {
      if (!faulty[row]) faults.push_back({row, column, range.first + i, verdict});
      faulty[row] = true;
    });
    const Array<T> values = part.values<T>();
    for (std::size_t row = 0; row < rows; ++row) {
      elements[row * range.count + i] = values[row];
      if (!part.is_null(row)) {
        valid[row] = 1;
        continue;
      }
      if (element_valid.empty()) element_valid = Buffer<std::uint8_t>(elements.size(), 1);
      element_valid[row * range.count + i] = 0;
    }
  }
  const bool complete = element_valid.empty();
  const Lists lists = Lists::of_length(
      range.count, rows, to_column(element, elements.finish(), element_valid.finish()),
      complete ? Array<std::uint8_t>() : valid.finish());
  return cast_lists(lists, type, [&](std::size_t row, Verdict verdict) {
    // Find the element to blame by converting each alone.
    bool refused = false;
    std::size_t i = 0;
    for (; !refused && i < range.count; ++i) {
      const Column one = lists.elements.slice(row * range.count + i, 1);
      refused = cast(one, {type.kind, 1}, {}, [](std::size_t, Verdict) {}).is_null(0);
    }
    faults.push_back({row, column, range.first + i - 1, verdict});
  });
}

// Marks the rows that fail the filter, and forgets their faults. A row whose condition cannot be
// told stays, as a bad one.
void apply_filter(const Wanted& wanted, Converted& rows) {
  std::vector<InputRows> inputs;
  for (const std::size_t column : wanted.filter_inputs) {
    if (!rows.batch.columns[column]) {
      fail(ErrorCode::data, "the option where reads the column {}, which the source lacks",
           in_quotes(wanted.columns[column].name));
    }
    inputs.emplace_back(&*rows.batch.columns[column]);
  }
  Buffer<std::uint8_t> passes(rows.batch.size);
  wanted.filter->test(inputs, passes);
  for (const Fault& fault : rows.faults) {
    if (std::ranges::contains(wanted.filter_inputs, fault.column)) passes[fault.row] = 1;
  }
  std::erase_if(rows.faults, [&](const Fault& fault) { return passes[fault.row] == 0; });
  for (std::size_t row = 0; row < passes.size(); ++row) {
    if (passes[row] == 0) mark_rejected(rows.batch, row);
  }
}

}  // namespace

Converted convert(const Request& request, const Mapping& mapping, std::size_t rows,
                  ReadColumn read) {
  Converted result{.batch = {.size = rows}};
  std::vector<Fault>& faults = result.faults;
  for (std::size_t column = 0; column < mapping.size(); ++column) {
    std::optional<Column>& values = result.batch.columns.emplace_back();
    if (!mapping[column]) continue;
    const Positions from = *mapping[column];
    const DataType type = request.columns[column].type;
    if (from.count == 1) {
      values = read(from.first, type, [&](std::size_t row, Verdict verdict) {
        faults.push_back({row, column, from.first, verdict});
      });
    } else if (type.kind == Kind::half) {
      // Through float, a value would be rounded twice.
      values = read_range<double>(from, column, type, rows, read, faults);
    } else {
      values = read_range<float>(from, column, type, rows, read, faults);
    }
  }
  if (request.wanted.filter && rows != 0) apply_filter(request.wanted, result);
  std::ranges::stable_sort(faults, {}, &Fault::row);
  faults.erase(std::ranges::unique(faults, {}, &Fault::row).begin(), faults.end());
  for (const Fault& fault : faults) mark_rejected(result.batch, fault.row);
  return result;
}

void mark_rejected(RowBatch& batch, std::size_t row) {
  batch.rejected.resize(batch.size);
  batch.rejected[row] = 1;
}

std::string describe_value(std::string_view place, std::string_view column,
                           std::optional<std::string_view> value, std::string_view problem) {
  return fmt::format("{}, column {}, value {}: {}", place, column,
                     value ? in_quotes(*value) : "null", problem);
}

std::string describe_fault(const Request& request, const Fault& fault, std::string_view place,
                           std::string_view source_name, std::string_view value) {
  const ColumnDef& column = request.columns[fault.column];
  std::string label = fmt::format("{} ({}", in_quotes(column.name), column.type.name());
  if (source_name.empty()) {
    label += fmt::format(", from position {}", fault.position);
  } else if (!is_alike(source_name, column.name)) {
    label += ", from " + in_quotes(source_name);
  }
  return describe_value(place, label + ")", value, describe(fault.verdict));
}

}  // namespace hopyard
