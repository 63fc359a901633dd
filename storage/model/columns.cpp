#include "storage/model/columns.h"

#include <hwy/base.h>

#include <cstring>
#include <limits>

namespace hopyard {
namespace {

std::span<const std::byte> bytes_of(const Column& column, std::size_t first, std::size_t count) {
  if (column.type().kind == Kind::string) {
    const std::int64_t* offsets = column.offsets().data() + first;
    return {column.bytes().data() + offsets[0], column.bytes().data() + offsets[count]};
  }
  const std::size_t width = column.type().width();
  return {column.bytes().data() + first * width, count * width};
}

template <class T>
void write_nan(std::byte* slot) {
  const T nan = std::numeric_limits<T>::quiet_NaN();
  std::memcpy(slot, &nan, sizeof nan);
}

}  // namespace

void write_null(DataType type, std::byte* slot) {
  if (type == DataType{Kind::float32}) {
    write_nan<float>(slot);
  } else if (type == DataType{Kind::float64}) {
    write_nan<double>(slot);
  } else {
    std::fill_n(slot, type.width(), std::byte{0});
  }
}

Column null_column(DataType type, std::size_t size) {
  const std::size_t width = type.width();
  Buffer<std::byte> bytes(size * width);
  for (std::size_t at = 0; at < bytes.size(); at += width) write_null(type, &bytes[at]);
  Buffer<std::int64_t> offsets(type.kind == Kind::string ? size + 1 : 0, 0);
  return Column(type, size, bytes.finish(), offsets.finish(),
                Buffer<std::uint8_t>(size, 0).finish());
}

Column copy_of(const Column& column) {
  ColumnBuilder copy(column.type());
  copy.append(column);
  return copy.finish();
}

std::span<const std::byte> row_bytes(const Column& column, std::size_t row) {
  return bytes_of(column, row, 1);
}

void spread_row(const Column& vectors, std::size_t row, double* out) {
  const auto [kind, dim] = vectors.type();
  const std::byte* bytes = row_bytes(vectors, row).data();
  if (kind == Kind::half) {
    const auto* halves = reinterpret_cast<const hwy::float16_t*>(bytes);
    std::transform(halves, halves + dim, out, [](auto half) { return hwy::F32FromF16(half); });
  } else {
    std::copy_n(reinterpret_cast<const float*>(bytes), dim, out);
  }
}

std::size_t byte_size(const Column& column) {
  return bytes_of(column, 0, column.size()).size() + column.offsets().size() * sizeof(std::int64_t);
}

ColumnBuilder::ColumnBuilder(DataType type) : type_(type) {
  if (type.kind == Kind::string) offsets_.push_back(0);
}

void ColumnBuilder::append(const Column& column) {
  const std::size_t count = column.size();
  if (type_.kind == Kind::string) {
    const std::int64_t shift = offsets_[size_] - column.offsets()[0];
    offsets_.resize(size_ + count + 1);
    for (std::size_t i = 1; i <= count; ++i) offsets_[size_ + i] = column.offsets()[i] + shift;
  }
  bytes_.append(bytes_of(column, 0, count));
  if (!column.valid().empty()) {
    if (valid_.empty()) valid_ = Buffer<std::uint8_t>(size_, 1);
    valid_.append(column.valid());
  } else if (!valid_.empty()) {
    valid_.resize(size_ + count);
    std::fill_n(valid_.data() + size_, count, 1);
  }
  size_ += count;
}

void ColumnBuilder::append(const Column& column, std::size_t row) {
  if (column.is_null(row)) {
    append_null();
  } else {
    append_row(bytes_of(column, row, 1));
  }
}

void ColumnBuilder::append_null() {
  if (valid_.empty()) valid_ = Buffer<std::uint8_t>(size_, 1);
  valid_.push_back(0);
  if (type_.kind == Kind::string) {
    offsets_.push_back(offsets_[size_]);
  } else {
    bytes_.resize(bytes_.size() + type_.width());
    write_null(type_, bytes_.end() - type_.width());
  }
  ++size_;
}

void ColumnBuilder::append_string(std::string_view text) {
  append_row(std::as_bytes(std::span(text)));
}

void ColumnBuilder::append_row(std::span<const std::byte> bytes) {
  bytes_.append(bytes);
  if (type_.kind == Kind::string) offsets_.push_back(static_cast<std::int64_t>(bytes_.size()));
  if (!valid_.empty()) valid_.push_back(1);
  ++size_;
}

std::span<const std::byte> ColumnBuilder::row(std::size_t at) const {
  if (type_.kind != Kind::string) return {bytes_.data() + at * type_.width(), type_.width()};
  return {bytes_.data() + offsets_[at], bytes_.data() + offsets_[at + 1]};
}

Column ColumnBuilder::view() const {
  return Column(type_, size_, Bytes(bytes_), Array<std::int64_t>(offsets_),
                Array<std::uint8_t>(valid_));
}

Column ColumnBuilder::finish() {
  Column column(type_, size_, bytes_.finish(), offsets_.finish(), valid_.finish());
  *this = ColumnBuilder(type_);
  return column;
}

}  // namespace hopyard
