#include "python/module/arrays.h"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <hopyard/arrow.h>
#include <numpy/arrayobject.h>

#include <algorithm>
#include <array>

#include "python/module/device_arrays.h"

namespace hopyard::python {
namespace {

// In the order of Kind. Never released, like NumPy's own.
std::array<PyArray_Descr*, 7> dtypes;

PyArrayObject* as_array(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

nb::object checked(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

PyArray_Descr* new_dtype(Kind kind) {
  PyArray_Descr* dtype = dtypes[static_cast<std::size_t>(kind)];
  Py_INCREF(dtype);
  return dtype;
}

nb::object contiguous(nb::handle array, Kind kind) {
  return checked(PyArray_FromAny(array.ptr(), new_dtype(kind), 0, 0, NPY_ARRAY_IN_ARRAY, nullptr));
}

template <class T>
std::span<const T> contents(nb::handle array) {
  return {static_cast<const T*>(PyArray_DATA(as_array(array))),
          static_cast<std::size_t>(PyArray_NBYTES(as_array(array))) / sizeof(T)};
}

// For the arrays that need no conversion beyond widening.
std::optional<Kind> plain_kind(nb::handle array) {
  const int type = PyArray_TYPE(as_array(array));
  if (PyTypeNum_ISINTEGER(type) && PyArray_CanCastSafely(type, NPY_INT64) != 0) return Kind::int64;
  if (type == NPY_FLOAT32) return Kind::float32;
  if (type == NPY_FLOAT64) return Kind::float64;
  if (type == NPY_HALF) return Kind::half;
  if (type == NPY_BOOL) return Kind::boolean;
  return std::nullopt;
}

// The quick way for objects that are all int, or all str.
std::optional<Column> read_objects(std::span<PyObject* const> items) {
  if (std::ranges::all_of(items, [](PyObject* item) { return PyLong_CheckExact(item); })) {
    std::vector<std::int64_t> values(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!nb::try_cast(nb::handle(items[i]), values[i])) return std::nullopt;
    }
    return Column(std::move(values));
  }
  std::vector<std::string_view> strings;
  strings.reserve(items.size());
  for (PyObject* item : items) {
    if (item == nullptr || !PyUnicode_Check(item)) return std::nullopt;
    strings.push_back(argument<std::string_view>(item, "text", "valid Unicode"));
  }
  return Column(strings);
}

// Every element as a row, and beside it the flags of `normalize`.
std::pair<Input, Array<std::uint8_t>> read_elements(nb::handle values) {
  if (is_list(values)) {
    const std::span items(PySequence_Fast_ITEMS(values.ptr()), nb::len(values));
    if (auto column = read_objects(items)) return {{*std::move(column), {items.size()}}, {}};
  }
  nb::object array = nb::borrow(values);
  Array<std::uint8_t> valid;
  if (!PyArray_CheckExact(values.ptr()) || !plain_kind(values)) {
    const nb::object parts =
        nb::module_::import_("hopyard._values").attr("normalize")(on_host(values));
    array = parts[0];
    if (!parts[1].is_none()) {
      const nb::object flags = contiguous(parts[1], Kind::boolean);
      const auto bytes = contents<std::uint8_t>(flags);
      if (std::ranges::count(bytes, 0) != 0) valid = Array(std::vector(bytes.begin(), bytes.end()));
    }
  }
  const Kind kind = plain_kind(array).value_or(
      PyArray_TYPE(as_array(array)) == NPY_OBJECT ? Kind::string : Kind::timestamp);
  array = contiguous(array, kind);
  const Shape shape(std::span(reinterpret_cast<const std::size_t*>(PyArray_DIMS(as_array(array))),
                              PyArray_NDIM(as_array(array))));
  Column column = kind == Kind::string
                      ? read_objects(contents<PyObject*>(array)).value()
                      : Column({kind}, shape.size(), Bytes(contents<std::byte>(array)));
  return {Input{std::move(column), shape, std::move(array)}, std::move(valid)};
}

Column with_nulls(const Column& column, Array<std::uint8_t> valid) {
  return {column.type(), column.size(), column.bytes(), column.offsets(), std::move(valid)};
}

nb::object string_array(const Column& column, std::span<const std::size_t> dims) {
  nb::object array = checked(PyArray_Empty(static_cast<int>(dims.size()),
                                           reinterpret_cast<const npy_intp*>(dims.data()),
                                           new_dtype(Kind::string), 0));
  auto** items = static_cast<PyObject**>(PyArray_DATA(as_array(array)));
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (column.is_null(i)) continue;  // It is None already.
    nb::str text(column.string(i).data(), column.string(i).size());
    Py_XDECREF(std::exchange(items[i], text.release().ptr()));
  }
  return array;
}

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  const std::array names = {"int64",  "float32",        "float64", "bool",
                            "object", "datetime64[ns]", "float16"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (PyArray_DescrConverter(nb::str(names[i]).ptr(), &dtypes[i]) == 0) throw nb::python_error();
  }
}

Input read_values(nb::handle values) {
  auto [input, valid] = read_elements(values);
  if (input.column.type().kind == Kind::half) refuse("float16 values can only be vectors");
  if (!valid.empty()) input.column = with_nulls(input.column, std::move(valid));
  return input;
}

Input read_ids(nb::handle values) {
  if (PyArray_CheckExact(values.ptr()) || is_list(values)) return read_values(values);
  std::optional<Input> input = read_device_ids(values);
  return input ? *std::move(input) : read_values(values);
}

Input read_integers(nb::handle values, std::string_view name, bool allow_null) {
  Input input = read_values(values);
  const Column& given = input.column;
  if (given.size() == 0) {
    input.column = Column();
  } else if (given.type().kind != Kind::int64) {
    refuse(std::string(name) + " must be integers, not " + given.type().name());
  } else if (!given.valid().empty()) {
    if (!allow_null) refuse(std::string(name) + " must be integers, not None");
    std::vector<std::int64_t> padded(given.size());
    for (std::size_t i = 0; i < padded.size(); ++i) {
      padded[i] = given.is_null(i) ? -1 : given.values<std::int64_t>()[i];
    }
    input.column = std::move(padded);
  }
  return input;
}

Input read_column(nb::handle values, std::string_view name) {
  auto [input, valid] = read_elements(values);
  const Kind kind = input.column.type().kind;
  const auto dims = input.shape.dims();
  const bool is_flat = dims.size() == 1;
  if (is_flat && kind != Kind::half) {
    input.column = with_nulls(input.column, std::move(valid));
  } else if (is_flat || (dims.size() == 2 && kind == Kind::boolean)) {
    const nb::object wider = input.keep.attr("astype")("float32");
    input = read_column(wider, name);
    input.column = with_nulls(input.column, std::move(valid));
  } else if (dims.size() == 2 && kind != Kind::string && kind != Kind::timestamp && dims[1] != 0 &&
             dims[1] <= DataType::max_dim && (valid.empty() || valid.size() == dims[0])) {
    input.column = Column({kind, static_cast<std::uint32_t>(dims[1])}, dims[0],
                          input.column.bytes(), {}, std::move(valid));
  } else {
    refuse("the column \"" + std::string(name) +
           "\" must be a list of values, or of equally long vectors of numbers");
  }
  return input;
}

Value read_value(nb::handle value, std::vector<nb::object>& keep) {
  if (value.is_none()) return {};
  if (nb::isinstance<nb::str>(value)) return argument<std::string>(value, "text", "valid Unicode");
  if (std::int64_t n = 0; PyLong_CheckExact(value.ptr()) && nb::try_cast(value, n)) return n;
  if (PyFloat_CheckExact(value.ptr())) return PyFloat_AS_DOUBLE(value.ptr());
  const Input input = read_values(value);
  keep.push_back(input.keep);
  const Column& column = input.column;
  if (!input.shape.dims().empty()) return column;
  if (column.is_null(0)) return {};
  switch (column.type().kind) {
    case Kind::boolean:
      return column.values<std::uint8_t>()[0] != 0;
    case Kind::int64:
      return column.values<std::int64_t>()[0];
    case Kind::timestamp:
      return Timestamp{column.values<std::int64_t>()[0]};
    case Kind::string:
      return column.text(0);
    default:
      return nb::cast<double>(nb::float_(value));
  }
}

nb::object dtype_of(Kind kind) { return nb::steal(reinterpret_cast<PyObject*>(new_dtype(kind))); }

nb::object to_array(Bytes bytes, Kind kind, std::span<const std::size_t> dims) {
  if (bytes.device() != nullptr) return to_device_array(std::move(bytes), kind, dims);
  const auto* shape = reinterpret_cast<const npy_intp*>(dims.data());
  const auto rank = static_cast<int>(dims.size());
  if (bytes.empty()) return checked(PyArray_Empty(rank, shape, new_dtype(kind), 0));
  const int flags = bytes.owner().use_count() == 1 ? NPY_ARRAY_CARRAY : NPY_ARRAY_CARRAY_RO;
  nb::object array =
      checked(PyArray_NewFromDescr(&PyArray_Type, new_dtype(kind), rank, shape, nullptr,
                                   const_cast<std::byte*>(bytes.data()), flags, nullptr));
  nb::capsule owner(new Bytes(std::move(bytes)),
                    [](void* held) noexcept { delete static_cast<Bytes*>(held); });
  if (PyArray_SetBaseObject(as_array(array), owner.release().ptr()) < 0) throw nb::python_error();
  return array;
}

nb::object to_array(Column column, std::span<const std::size_t> dims) {
  const DataType type = column.type();
  if (type.kind == Kind::string) return string_array(column, dims);
  Bytes bytes = std::exchange(column, {}).bytes();
  if (type.is_vector()) return to_array(std::move(bytes), type.kind, with_axis(dims, type.dim));
  return to_array(std::move(bytes), type.kind, dims);
}

nb::object to_object(const Column& column, std::size_t row) {
  if (column.is_null(row)) return nb::none();
  const auto [kind, dim] = column.type();
  if (dim != 0) return to_array(column.slice(row, 1), {}).attr("tolist")();
  const std::byte* bytes = column.bytes().data();
  const auto* integers = reinterpret_cast<const std::int64_t*>(bytes);
  switch (kind) {
    case Kind::int64:
      return checked(PyLong_FromLongLong(integers[row]));
    case Kind::float32:
      return nb::float_(double{reinterpret_cast<const float*>(bytes)[row]});
    case Kind::float64:
      return nb::float_(reinterpret_cast<const double*>(bytes)[row]);
    case Kind::boolean:
      return nb::bool_(bytes[row] != std::byte{0});
    case Kind::string:
      return nb::str(column.string(row).data(), column.string(row).size());
    default:  // NumPy's, since Python's times have no nanoseconds.
      return checked(PyArray_Scalar(const_cast<std::int64_t*>(integers + row),
                                    dtypes[static_cast<std::size_t>(kind)], nullptr));
  }
}

nb::list to_list(const Column& column) {
  nb::list items;
  for (std::size_t row = 0; row < column.size(); ++row) items.append(to_object(column, row));
  return items;
}

std::vector<std::size_t> with_axis(std::span<const std::size_t> dims, std::size_t last) {
  std::vector<std::size_t> longer(dims.size() + 1, last);
  std::ranges::copy(dims, longer.begin());
  return longer;
}

nb::tuple to_tuple(std::span<const std::size_t> dims) {
  nb::list items;
  for (const std::size_t dim : dims) items.append(dim);
  return nb::tuple(items);
}

nb::object to_arrow_stream(Table table) {
  auto stream = std::make_unique<ArrowArrayStream>();
  export_table(std::move(table), stream.get());
  return nb::capsule(stream.release(), "arrow_array_stream", [](void* held) noexcept {
    const std::unique_ptr<ArrowArrayStream> owned(static_cast<ArrowArrayStream*>(held));
    if (owned->release != nullptr) owned->release(owned.get());
  });
}

}  // namespace hopyard::python
