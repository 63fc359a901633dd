#include "python/module/module.h"

#include <array>
#include <cstring>

#include "python/module/arrays.h"
#include "python/module/device_arrays.h"

namespace hopyard::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  if (!thrown) wait_for_exit();
  // In the order of ErrorCode.
  constexpr std::array names = {"ArgumentError", "SchemaError",     "UnknownIdError", "DataError",
                                "QueryError",    "LimitError",      "LockedError",    "StateError",
                                "StorageError",  "CorruptError",    "DeviceError",    "VersionGone",
                                "Interrupted",   "ConnectionFailed"};
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type =
        nb::module_::import_("hopyard.errors").attr(names[static_cast<std::size_t>(error.code())]);
    const nb::object message = nb::steal(PyUnicode_DecodeUTF8(
        error.what(), static_cast<Py_ssize_t>(std::strlen(error.what())), "backslashreplace"));
    PyErr_SetObject(type.ptr(), message.ptr());
  }
}

void bind(nb::module_& module) {
  // Values that daemon threads still hold at exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  import_numpy();
  module.attr("__version__") = version();
  module.def("set_num_threads", set_num_threads, "count"_a,
             "Sets how many threads one call may use. Results never depend on it.");
  module.def("get_num_threads", num_threads, "The threads that one call may use.");
  bind_device_array(module);
  bind_elements(module);
  bind_samples(module);
  bind_walks(module);
  bind_result(module);
  bind_query(module);
  bind_snapshot(module);
  bind_database(module);
  bind_service(module);
  bind_shards(module);
}

}  // namespace
}  // namespace hopyard::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  hopyard::python::bind(module);
}
