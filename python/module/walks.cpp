#include <nanobind/stl/vector.h>

#include "python/module/arrays.h"
#include "python/module/elements.h"
#include "python/module/samples.h"

namespace hopyard::python {
namespace {

using PyWalks = Wrapped<Walks>;

template <class Values>
auto steps_of(Values (Walks::*fetch)() const) {
  return [fetch](const Walks& walks) {
    return to_array(without_gil([&] { return (walks.*fetch)(); }), walks.shape().dims());
  };
}

// Where some ids are integers and others text, they are objects.
nb::object ids_of(const Walks& walks) {
  if (walks.has_one_id_type()) return steps_of(&Walks::ids)(walks);
  const auto dims = walks.shape().dims();
  nb::object ids = nb::module_::import_("numpy").attr("empty")(to_tuple(dims), "object");
  for (std::size_t step = 0; step < dims[1]; ++step) {
    ids[nb::make_tuple(nb::ellipsis(), step)] =
        wrap(without_gil([&] { return walks.nodes(step); })).attr("ids");
  }
  return ids;
}

}  // namespace

nb::object to_python(Walks walks) { return nb::cast(PyWalks(std::move(walks))); }

void bind_walks(nb::module_& module) {
  nb::class_<PyWalks> type(
      module, "Walks", "A row for each seed: the start, each step, and padding after a dead end.");
  def_cached(type, "ids", ids_of, "-1 or None for padding.");
  def_cached(type, "index", steps_of(&Walks::index), "Dense row numbers; -1 for padding.");
  def_cached(type, "mask", steps_of(&Walks::mask), "False for padding.");
  def_cached(
      type, "types", [](const Walks& walks) { return nb::cast(walks.types()); },
      "The node type of each column.");
  type.def(
          "nodes",
          [](const PyWalks& self, std::size_t step) {
            return wrap(without_gil([&] { return self.get().nodes(step); }));
          },
          "step"_a, "Where every walk is after so many steps.")
      .def_prop_ro(
          "shape", [](const PyWalks& self) { return to_tuple(self.get().shape().dims()); },
          "(walks, length + 1)")
      .def_prop_ro(
          "seed", [](const PyWalks& self) { return self.get().seed(); }, "Replays the walks.")
      .def("__len__", [](const PyWalks& self) { return self.get().shape().rows(); })
      .def("__repr__", [](nb::handle self) {
        return nb::str("Walks(shape={}, seed={})").format(self.attr("shape"), self.attr("seed"));
      });
}

}  // namespace hopyard::python
