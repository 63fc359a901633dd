// Making columns from buffers and from other columns.
#pragma once

#include <hopyard/column.h>

#include <span>
#include <string_view>

#include "storage/model/buffer.h"

namespace hopyard {

template <class T>
Column to_column(DataType type, const Array<T>& values, Array<std::uint8_t> valid = {}) {
  return Column(type, values.size() * sizeof(T) / type.width(), values.template as<std::byte>(), {},
                std::move(valid));
}

/// Writes what the slot of a null holds, for a type of fixed width.
void write_null(DataType type, std::byte* slot);

Column null_column(DataType type, std::size_t size);

/// The same rows in memory of their own.
Column copy_of(const Column& column);

std::span<const std::byte> row_bytes(const Column& column, std::size_t row);

/// Writes the numbers of a row of a FLOAT or HALF vector.
void spread_row(const Column& vectors, std::size_t row, double* out);

/// The memory that the column's rows take, without validity.
std::size_t byte_size(const Column& column);

/// Grows a column a row or a column at a time.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(DataType type);

  std::size_t size() const { return size_; }
  /// Of the builder's type.
  void append(const Column& column);
  void append(const Column& column, std::size_t row);
  void append_null();
  void append_string(std::string_view text);
  /// A whole row of a type of fixed width.
  template <class T>
  void append_value(T value) {
    append_row(std::as_bytes(std::span(&value, 1)));
  }
  void append_row(std::span<const std::byte> bytes);

  /// As row_bytes, valid until the next append.
  std::span<const std::byte> row(std::size_t at) const;
  /// The rows so far, valid until the next append.
  Column view() const;
  /// Hands the rows over, and leaves the builder empty.
  Column finish();

 private:
  DataType type_;
  std::size_t size_ = 0;
  Buffer<std::byte> bytes_;
  Buffer<std::int64_t> offsets_;
  Buffer<std::uint8_t> valid_;  // Empty until the first null.
};

}  // namespace hopyard
