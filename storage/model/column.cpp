#include <fmt/format.h>
#include <hopyard/column.h>

#include <array>

#include "storage/model/columns.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

struct KindTraits {
  const char* name;
  std::size_t width;
};

// In the order of Kind.
constexpr std::array<KindTraits, 7> kinds = {{{"INT", 8},
                                              {"FLOAT", 4},
                                              {"DOUBLE", 8},
                                              {"BOOL", 1},
                                              {"STRING", 0},
                                              {"TIMESTAMP", 8},
                                              {"HALF", 2}}};

const KindTraits& traits(Kind kind) { return kinds[static_cast<std::size_t>(kind)]; }

}  // namespace

std::size_t DataType::width() const { return traits(kind).width * std::max(dim, 1U); }

std::string DataType::name() const {
  return is_vector() ? fmt::format("{}[{}]", traits(kind).name, dim) : traits(kind).name;
}

Column::Column(DataType type, std::size_t size, Bytes values, Array<std::int64_t> offsets,
               Array<std::uint8_t> valid)
    : type_(type),
      size_(size),
      bytes_(std::move(values)),
      offsets_(std::move(offsets)),
      valid_(std::move(valid)) {
  const bool fits = type.kind == Kind::string
                        ? offsets_.size() == size + 1 && offsets_[0] >= 0 &&
                              static_cast<std::size_t>(offsets_.back()) <= bytes_.size()
                        : offsets_.empty() && bytes_.size() == size * type.width();
  if (!fits || (!valid_.empty() && valid_.size() != size)) {
    fail(ErrorCode::argument, "the parts of a {} column do not make {} rows", type.name(), size);
  }
}

Column Column::vectors(std::span<const float> values, std::uint32_t dim) {
  if (dim == 0 || values.size() % dim != 0) {
    fail(ErrorCode::argument, "{} numbers do not make vectors of {}", values.size(), dim);
  }
  return to_column({Kind::float32, dim}, Array<float>(values));
}

Column Column::to(const Device* device) const {
  if (device == this->device() || type_.kind == Kind::string) return *this;
  return {type_,
          size_,
          bytes_.to(device),
          {},
          valid_.empty() ? Array<std::uint8_t>() : valid_.to(device)};
}

Column Column::slice(std::size_t first, std::size_t count) const {
  if (first > size_ || count > size_ - first) {
    fail(ErrorCode::argument, "a column of {} rows has no {} rows from {}", size_, count, first);
  }
  const Array<std::uint8_t> valid = valid_.empty() ? valid_ : valid_.slice(first, count);
  if (type_.kind == Kind::string) {
    return Column(type_, count, bytes_, offsets_.slice(first, count + 1), valid);
  }
  const std::size_t width = type_.width();
  return Column(type_, count, bytes_.slice(first * width, count * width), {}, valid);
}

void Column::require_element(bool floating, std::size_t width) const {
  if (floating != (type_.kind == Kind::float32 || type_.kind == Kind::float64) ||
      width != traits(type_.kind).width) {
    fail(ErrorCode::argument, "a {} column cannot be read as {}-bit {}", type_.name(), width * 8,
         floating ? "floats" : "integers");
  }
}

Column Column::from_strings(std::span<const std::string_view> strings) {
  ColumnBuilder builder({Kind::string});
  for (const std::string_view text : strings) builder.append_string(text);
  return builder.finish();
}

Column Column::from_unsigned(std::vector<std::uint64_t> values) {
  for (const std::uint64_t value : values) {
    if (value > INT64_MAX) fail(ErrorCode::argument, "{} is too large for a 64-bit INT", value);
  }
  return to_column({Kind::int64}, Array<std::uint64_t>(std::move(values)));
}

}  // namespace hopyard
