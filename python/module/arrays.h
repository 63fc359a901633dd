// NumPy arrays in and out, without a copy where the layouts agree.
#pragma once

#include <span>
#include <vector>

#include "python/module/module.h"

namespace hopyard::python {

void import_numpy();

/// Values as a user gave them. The column may view `keep`, and so must not outlive it.
struct Input {
  Column column;
  Shape shape;
  nb::object keep;
};

/// An array, tensor, nested list or single value, with every element a row.
Input read_values(nb::handle values);
/// As read_values, but ids that are on a GPU may stay there.
Input read_ids(nb::handle values);
/// As read_values, and throws unless they are integers. Null is read as -1, if allowed.
Input read_integers(nb::handle values, std::string_view name, bool allow_null = true);
/// A column of a table: in 2-D, each row is a vector.
Input read_column(nb::handle values, std::string_view name);
/// A single value, or a list. A list may view an object that is added to `keep`.
Value read_value(nb::handle value, std::vector<nb::object>& keep);

nb::object dtype_of(Kind kind);

/// An array that owns the memory: a DeviceArray, or else NumPy's, which is writable only if nothing
/// else shares the memory.
nb::object to_array(Bytes bytes, Kind kind, std::span<const std::size_t> dims);
/// Vectors add an axis. Strings are objects, with None for null.
nb::object to_array(Column column, std::span<const std::size_t> dims);
/// Python values of a column on the CPU: None for null, and a list for a vector.
nb::object to_object(const Column& column, std::size_t row);
nb::list to_list(const Column& column);

template <class T>
constexpr Kind kind_of = std::is_same_v<T, float>          ? Kind::float32
                         : std::is_same_v<T, std::uint8_t> ? Kind::boolean
                                                           : Kind::int64;

template <class T>
nb::object to_array(Array<T> values, std::span<const std::size_t> dims) {
  Bytes bytes = std::exchange(values, {}).template as<std::byte>();
  return to_array(std::move(bytes), kind_of<T>, dims);
}

template <class T>
nb::object to_array(Array<T> values) {
  const std::size_t size = values.size();
  return to_array(std::move(values), {&size, 1});
}

template <class T>
nb::object to_array(Matrix<T> matrix) {
  return to_array(std::move(matrix.values), std::array{matrix.rows, matrix.columns});
}

/// The dimensions, with one more at the end.
std::vector<std::size_t> with_axis(std::span<const std::size_t> dims, std::size_t last);

nb::tuple to_tuple(std::span<const std::size_t> dims);

/// The capsule that __arrow_c_stream__ returns.
nb::object to_arrow_stream(Table table);

}  // namespace hopyard::python
