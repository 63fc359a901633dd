#include "storage/model/arrow_field.h"

#include <array>

#include "storage/model/arrow_values.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

constexpr std::size_t most_elements_shown = 32;

bool is_list(std::string_view format) {
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

bool holds_values(const ArrowSchema& schema) {
  return value_reader(schema.format) != nullptr &&
         (schema.dictionary == nullptr || holds_values(*schema.dictionary));
}

// For values inside a dictionary or list, which belong to no one row.
void refuse_whole(std::size_t, Verdict verdict) {
  fail(ErrorCode::data, "a time in an Arrow dictionary or list is {}", describe(verdict));
}

std::string value_text(const Column& column, std::size_t row) {
  if (column.is_null(row)) return "null";
  if (column.type().kind != Kind::half) return column.text(row);
  return cast(column.slice(row, 1), {Kind::float32}, {}, refuse_whole).text(0);
}

}  // namespace

bool ArrowField::supports(const ArrowSchema& schema) {
  return holds_values(is_list(schema.format) ? *schema.children[0] : schema);
}

ArrowField::ArrowField(const ArrowSchema& schema, const ArrowArray& array, std::size_t skip,
                       std::shared_ptr<const void> owner)
    : schema_(&schema), array_(&array), start_(array.offset + skip), owner_(std::move(owner)) {}

Column ArrowField::read(std::size_t first, std::size_t count, DataType type,
                        const CastOptions& options, OnRefusal refuse) const {
  if (is_list(schema_->format)) return cast_lists(read_lists(start_ + first, count), type, refuse);
  const Column values = read_values(start_ + first, count, refuse);
  if (!std::string_view(schema_->format).starts_with("d:")) {
    return cast(values, type, options, refuse);
  }
  CastOptions decimal = options;
  decimal.decimal_mark = DecimalMark::point;
  return cast(values, type, decimal, refuse);
}

bool ArrowField::holds_lists(const ArrowSchema& schema) { return is_list(schema.format); }

DataType ArrowField::type_of(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr) return type_of(*schema.dictionary);
  if (is_list(schema.format)) {
    const auto length = schema.format[1] == 'w' ? std::stoul(schema.format + 3) : 0;
    return {type_of(*schema.children[0]).kind, static_cast<std::uint32_t>(length)};
  }
  const std::int64_t zero = 0;
  std::array<const void*, 3> buffers = {nullptr, &zero, &zero};
  const ArrowArray empty{.n_buffers = 3, .buffers = buffers.data()};
  return value_reader(schema.format)({schema.format, empty, 0, 0, nullptr}, refuse_whole).type();
}

Column ArrowField::values(std::size_t first, std::size_t count) const {
  return read_values(start_ + first, count, [](std::size_t, Verdict) {});
}

std::string ArrowField::text(std::size_t row) const {
  const std::size_t at = start_ + row;
  if (!is_list(schema_->format)) {
    bool too_far = false;
    const Column value = read_values(at, 1, [&](std::size_t, Verdict) { too_far = true; });
    if (!too_far) return value_text(value, 0);
    const ArrowSlice slice{schema_->format, *array_, at, 1, owner_};
    return std::to_string(slice.format == "tdD" ? *slice.values<std::int32_t>()
                                                : *slice.values<std::int64_t>());
  }
  const Column elements = read_lists(at, 1).elements;
  std::string text = "[";
  for (std::size_t i = 0; i < std::min(elements.size(), most_elements_shown); ++i) {
    text += (i == 0 ? "" : ", ") + value_text(elements, i);
  }
  return text + "]";
}

Column ArrowField::read_values(std::size_t at, std::size_t count, OnRefusal refuse) const {
  // An empty array may have no buffers at all.
  if (count == 0) return {};
  if (schema_->dictionary != nullptr) return look_up(at, count);
  return value_reader(schema_->format)({schema_->format, *array_, at, count, owner_}, refuse);
}

Column ArrowField::look_up(std::size_t at, std::size_t count) const {
  if (!dictionary_) {
    const ArrowField entries(*schema_->dictionary, *array_->dictionary, 0, owner_);
    dictionary_ = entries.read_values(entries.start_, array_->dictionary->length, refuse_whole);
  }
  const Column codes =
      value_reader(schema_->format)({schema_->format, *array_, at, count, owner_}, refuse_whole);
  const Array<EdgeIndex> given = codes.values<EdgeIndex>();
  Buffer<EdgeIndex> rows(count);
  for (std::size_t i = 0; i < count; ++i) {
    rows[i] = codes.is_null(i) ? no_edge : given[i];
    if (!codes.is_null(i) && rows[i] >= dictionary_->size()) {
      fail(ErrorCode::data, "an Arrow dictionary of {} values has no entry {}", dictionary_->size(),
           codes.text(i));
    }
  }
  return take(*dictionary_, std::span<const EdgeIndex>(rows));
}

Lists ArrowField::read_lists(std::size_t at, std::size_t count) const {
  const ArrowSlice slice{schema_->format, *array_, at, count, owner_};
  const ArrowField child(*schema_->children[0], *array_->children[0], 0, owner_);
  const auto elements = [&](std::size_t first, std::size_t size) {
    return child.read_values(child.start_ + first, size, refuse_whole);
  };
  if (slice.format.starts_with("+w:")) {
    const std::size_t length = std::stoul(schema_->format + 3);
    return Lists::of_length(length, count, elements(at * length, count * length),
                            validity(*array_, at, count));
  }
  const Array<std::int64_t> offsets = slice.format == "+l" ? slice.widened<std::int32_t>(count + 1)
                                                           : slice.widened<std::int64_t>(count + 1);
  return {elements(offsets[0], offsets.back() - offsets[0]), offsets, validity(*array_, at, count)};
}

}  // namespace hopyard
