#include "python/module/device_arrays.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

namespace hopyard::python {
namespace {

using Code = nb::dlpack::dtype_code;
using DlDevice = std::pair<int, int>;

class DeviceArray {
 public:
  DeviceArray(Bytes bytes, Kind kind, std::span<const std::size_t> dims)
      : bytes(std::move(bytes)), kind(kind), dims(dims.begin(), dims.end()) {}
  DeviceArray(DeviceArray&&) = default;
  // A consumer lets go when its own array is dropped, though its kernels may still be queued.
  ~DeviceArray() {
    if (const Device* device = bytes.device(); is_shared) device->retire(std::move(bytes));
  }

  nb::object to_numpy() const {
    return to_array(without_gil([&] { return bytes.to_host(); }), kind, dims);
  }

  DlDevice dl_device() const {
    const std::optional<int> ordinal = bytes.device()->ordinal();
    return {ordinal ? nb::device::cuda::value : nb::device::cpu::value, ordinal.value_or(0)};
  }

  // Neither protocol has dates, so a timestamp leaves as its nanoseconds.
  nb::dlpack::dtype dl_type() const {
    const bool is_float = kind == Kind::float32 || kind == Kind::float64 || kind == Kind::half;
    const Code code = is_float ? Code::Float : kind == Kind::boolean ? Code::Bool : Code::Int;
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * DataType{kind}.width()),
            1};
  }

  Bytes bytes;
  Kind kind;
  std::vector<std::size_t> dims;
  std::optional<std::uint64_t> seed;
  bool is_shared = false;
};

std::string type_string(nb::dlpack::dtype type) {
  const auto code = static_cast<Code>(type.code);
  if (code != Code::Int && code != Code::UInt && code != Code::Float && code != Code::Bool) {
    refuse("an array on a GPU must hold integers, floats or bools");
  }
  const char* prefix = code == Code::Int     ? "<i"
                       : code == Code::UInt  ? "<u"
                       : code == Code::Float ? "<f"
                                             : "|b";
  return prefix + std::to_string(type.bits / 8);
}

// The values are complete, so the consumer's stream has nothing to wait for.
nb::object to_dlpack(nb::handle object, nb::handle /*stream*/, nb::handle max_version,
                     std::optional<DlDevice> wanted, std::optional<bool> copy) {
  auto& self = nb::cast<DeviceArray&>(object);
  const auto export_of = [&](const nb::object& array) {
    return array.attr("__dlpack__")("max_version"_a = max_version);
  };
  if (wanted && *wanted != self.dl_device()) {
    if (wanted->first != nb::device::cpu::value || copy == false) {
      throw nb::buffer_error("the array is on another device");
    }
    return export_of(self.to_numpy());
  }
  if (copy == true) {
    return export_of(
        to_device_array(self.bytes.to_host().to(self.bytes.device()), self.kind, self.dims));
  }
  self.is_shared = true;
  const auto [type, ordinal] = self.dl_device();
  return export_of(nb::cast(nb::ndarray<nb::array_api>(const_cast<std::byte*>(self.bytes.address()),
                                                       self.dims.size(), self.dims.data(), object,
                                                       nullptr, self.dl_type(), type, ordinal)));
}

nb::dict array_interface(DeviceArray& self) {
  if (!self.bytes.device()->ordinal()) throw nb::attribute_error("the device is emulated");
  self.is_shared = true;
  nb::dict interface;
  interface["version"] = 3;
  interface["shape"] = to_tuple(self.dims);
  interface["typestr"] = type_string(self.dl_type());
  interface["data"] = nb::make_tuple(reinterpret_cast<std::uintptr_t>(self.bytes.address()), false);
  return interface;
}

// Another library's array, which its producer has made ready on our stream.
struct Borrowed {
  nb::ndarray<nb::ro> array;
  const Device* device;

  Bytes bytes(std::ptrdiff_t first, std::size_t count) const {
    return Bytes({static_cast<const std::byte*>(array.data()) + first, count}, nullptr, device);
  }
};

std::optional<Borrowed> borrow(nb::handle values) {
  // Arrow's arrays have the method, but it throws for most of them.
  if (!nb::hasattr(values, "__dlpack_device__") || nb::hasattr(values, "__arrow_c_array__")) {
    return std::nullopt;
  }
  const nb::object where = values.attr("__dlpack_device__")();
  if (nb::cast<int>(nb::int_(where[0])) != nb::device::cuda::value) return std::nullopt;
  const Device* device = Device::find("cuda:" + repr_of(nb::int_(where[1])));
  const nb::object plain =
      nb::hasattr(values, "detach") ? values.attr("detach")() : nb::borrow(values);
  const nb::object capsule = plain.attr("__dlpack__")("stream"_a = device->stream());
  return Borrowed{nb::cast<nb::ndarray<nb::ro>>(capsule), device};
}

const Device& find_gpu(nb::handle name) {
  const Device* device = Device::find(nb::str(name).c_str());
  if (device == nullptr) refuse("the CPU has no device memory");
  return *device;
}

}  // namespace

nb::object to_device_array(Bytes bytes, Kind kind, std::span<const std::size_t> dims) {
  return nb::cast(DeviceArray(std::move(bytes), kind, dims));
}

nb::object on_host(nb::handle values) {
  if (nb::isinstance<DeviceArray>(values)) return nb::cast<const DeviceArray&>(values).to_numpy();
  const std::optional<Borrowed> borrowed = borrow(values);
  if (!borrowed) return nb::borrow(values);
  const nb::ndarray<nb::ro>& array = borrowed->array;
  const auto item = static_cast<std::ptrdiff_t>(array.itemsize());
  std::ptrdiff_t low = 0;
  std::ptrdiff_t high = item;
  nb::list shape, strides;
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
    const std::ptrdiff_t reach = array.stride(axis) * item * (array.shape_ptr()[axis] - 1);
    (reach < 0 ? low : high) += reach;
    shape.append(array.shape(axis));
    strides.append(array.stride(axis) * item);
  }
  const nb::module_ numpy = nb::module_::import_("numpy");
  if (array.size() == 0) return numpy.attr("empty")(shape, type_string(array.dtype()));
  Bytes spanned = without_gil([&] { return borrowed->bytes(low, high - low).to_host(); });
  const nb::object buffer =
      to_array(std::move(spanned), Kind::boolean, std::array{static_cast<std::size_t>(high - low)});
  return numpy.attr("ndarray")(shape, type_string(array.dtype()), buffer, -low, strides);
}

std::optional<Input> read_device_ids(nb::handle values) {
  if (nb::isinstance<DeviceArray>(values)) {
    const auto& own = nb::cast<const DeviceArray&>(values);
    if (own.kind != Kind::int64) return std::nullopt;
    const Shape shape(own.dims);
    return Input{Column({}, shape.size(), own.bytes), shape};
  }
  std::optional<Borrowed> borrowed = borrow(values);
  if (!borrowed || borrowed->array.dtype() != nb::dtype<std::int64_t>()) return std::nullopt;
  const nb::ndarray<nb::ro>& array = borrowed->array;
  std::vector<std::size_t> dims(array.shape_ptr(), array.shape_ptr() + array.ndim());
  for (std::size_t axis = dims.size(), step = 1; axis-- > 0; step *= dims[axis]) {
    if (dims[axis] != 1 && static_cast<std::size_t>(array.stride(axis)) != step)
      return std::nullopt;
  }
  return Input{Column({}, array.size(), borrowed->bytes(0, array.nbytes())), Shape(dims),
               nb::capsule(new Borrowed(*std::move(borrowed)),
                           [](void* held) noexcept { delete static_cast<Borrowed*>(held); })};
}

void bind_device_array(nb::module_& module) {
  module.def(
      "device_memory_in_use", [](nb::handle device) { return find_gpu(device).bytes_in_use(); },
      "device"_a = "cuda", "The bytes that snapshots and results hold on a GPU.");
  module.def(
      "trim_device_memory",
      [](nb::handle name) {
        const Device& device = find_gpu(name);
        without_gil([&] { device.trim(); });
      },
      "device"_a = "cuda", "Gives the memory that is kept for reuse back to the system.");
  nb::class_<DeviceArray>(module, "DeviceArray",
                          "An array on a GPU. torch.from_dlpack and cupy.from_dlpack share it.")
      .def_prop_ro(
          "shape", [](const DeviceArray& self) { return to_tuple(self.dims); }, "As in NumPy.")
      .def_prop_ro(
          "ndim", [](const DeviceArray& self) { return self.dims.size(); }, "As in NumPy.")
      .def_prop_ro(
          "size",
          [](const DeviceArray& self) { return self.bytes.size() / DataType{self.kind}.width(); },
          "As in NumPy.")
      .def_prop_ro(
          "dtype", [](const DeviceArray& self) { return dtype_of(self.kind); }, "NumPy's.")
      .def_prop_ro(
          "device", [](const DeviceArray& self) { return self.bytes.device()->name(); },
          "Such as \"cuda:0\".")
      .def_rw("seed", &DeviceArray::seed, "From aggregate: replays the sample.")
      .def("to_numpy", &DeviceArray::to_numpy, "A copy on the CPU.")
      .def(
          "tolist", [](const DeviceArray& self) { return self.to_numpy().attr("tolist")(); },
          "A copy, as nested lists.")
      .def(
          "__array__",
          [](const DeviceArray& self, nb::handle dtype, std::optional<bool> copy) {
            if (copy == false)
              throw nb::value_error("an array on a GPU reaches NumPy only as a copy");
            return nb::module_::import_("numpy").attr("asarray")(self.to_numpy(), dtype);
          },
          "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", &DeviceArray::dl_device)
      .def_prop_ro("__cuda_array_interface__", array_interface)
      .def("__len__",
           [](const DeviceArray& self) {
             if (self.dims.empty()) throw nb::type_error("a single value has no len()");
             return self.dims[0];
           })
      // Or == would compare identities, and silently give one False.
      .def("__eq__",
           [](nb::handle, nb::handle) -> bool {
             throw nb::type_error("compare a DeviceArray through to_numpy() or from_dlpack");
           })
      .def("__repr__", [](nb::handle self) {
        return nb::str("DeviceArray(shape={}, dtype={}, device={!r})")
            .format(self.attr("shape"), self.attr("dtype"), self.attr("device"));
      });
}

}  // namespace hopyard::python
