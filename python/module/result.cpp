// Queries' parameters and answers.
#include <hopyard/output.h>
#include <nanobind/stl/vector.h>

#include "python/module/arrays.h"
#include "python/module/elements.h"
#include "python/module/limits.h"
#include "python/module/samples.h"

namespace hopyard::python {
namespace {

using PyResult = Wrapped<Result>;

const Table& table_of(const PyResult& self) {
  return without_gil([&]() -> const Table& { return self.get().table(); });
}

nb::object item(PyResult& self, std::string_view name) {
  return self.once(name, [&] {
    const auto convert = []<class T>(const T& value) -> nb::object {
      if constexpr (std::is_same_v<T, Column>) {
        return to_array(value, std::array{value.size()});
      } else if constexpr (std::is_same_v<T, Subgraph> || std::is_same_v<T, Walks>) {
        return to_python(value);
      } else {
        return wrap(value);
      }
    };
    return std::visit(convert, without_gil([&] { return self.get()[name]; }));
  });
}

bool has_item(const PyResult& self, std::string_view name) {
  return std::ranges::contains(self.get().aliases(), name) ||
         std::ranges::contains(table_of(self), name, &NamedColumn::name);
}

nb::list rows(const PyResult& self) {
  const Table& table = table_of(self);
  nb::list rows;
  for (std::size_t row = 0, count = self.get().num_rows(); row < count; ++row) {
    const nb::object cells = nb::steal(PyTuple_New(std::ssize(table)));
    if (!cells.is_valid()) throw nb::python_error();
    for (const auto& [at, named] : std::views::enumerate(table)) {
      PyTuple_SET_ITEM(cells.ptr(), at, to_object(named.column, row).release().ptr());
    }
    rows.append(cells);
  }
  return rows;
}

Value read_parameter(nb::handle value, std::vector<nb::object>& keep) {
  if (const Nodes* nodes = unwrap<Nodes>(value)) return nodes->ids().to_host();
  if (const Edges* edges = unwrap<Edges>(value)) return (*edges)["edge_id"].to_host();
  // Python's, NumPy's or that of pandas, spelt as `window` reads it.
  if (std::string_view(Py_TYPE(value.ptr())->tp_name).contains("imedelta")) {
    const Window length = *read_window(value);
    if (const auto* own = std::get_if<1>(&length)) return std::to_string(own->count()) + "ns";
  }
  return read_value(value, keep);
}

}  // namespace

nb::object to_python(Result result) { return nb::cast(PyResult(std::move(result))); }

Params read_params(nb::handle params, std::vector<nb::object>& keep) {
  Params bound;
  if (params.is_none()) return bound;
  for (const auto [key, value] : argument<nb::dict>(params, "params", "a dict")) {
    bound[argument<std::string>(key, "a parameter's name", "text")] = read_parameter(value, keep);
  }
  return bound;
}

std::optional<std::uint64_t> read_seed(nb::handle seed) {
  if (seed.is_none()) return std::nullopt;
  return argument<std::uint64_t>(seed, "seed", "an integer from 0 to 2**64 - 1");
}

void bind_result(nb::module_& module) {
  nb::class_<ImportReport>(module, "ImportReport", "What an import did.")
      .def_ro("rows_loaded", &ImportReport::rows_loaded,
              "Those that added or updated a node or an edge.")
      .def_ro("rows_skipped", &ImportReport::rows_skipped, "Bad rows, missing ends and duplicates.")
      .def_ro("nodes_created", &ImportReport::nodes_created, "By on_missing='create'.")
      .def_ro("reasons", &ImportReport::reasons, "The place and cause of the first skipped rows.")
      .def_ro("created", &ImportReport::created, "The CREATE statement of each missing type.")
      .def_ro("notes", &ImportReport::notes, "The columns that were taken for keys, or ignored.")
      .def("__repr__", [](const ImportReport& report) {
        return nb::str(
                   "ImportReport(rows_loaded={}, rows_skipped={}, nodes_created={}, created={})")
            .format(report.rows_loaded, report.rows_skipped, report.nodes_created, report.created);
      });

  nb::class_<PyResult>(module, "Result", "The answer to one statement.")
      .def("__getitem__", item, "name"_a, "What an alias names, or else a column as an array.")
      .def("rows", rows, "A tuple of Python values for each row, with None for null.")
      .def_prop_ro(
          "columns",
          [](const PyResult& self) {
            nb::list names;
            for (const NamedColumn& column : table_of(self)) names.append(column.name);
            return names;
          },
          "The names of the table's columns.")
      .def_prop_ro(
          "aliases", [](const PyResult& self) { return self.get().aliases(); },
          "The names that the chain gave.")
      .def_prop_ro(
          "report", [](const PyResult& self) { return self.get().report(); }, "For an IMPORT.")
      .def_prop_ro(
          "seed", [](const PyResult& self) { return self.get().seed(); }, "Replays the statement.")
      .def_prop_ro(
          "message", [](const PyResult& self) { return self.get().message(); }, "What a write did.")
      .def("__iter__", [](const PyResult& self) { return nb::iter(rows(self)); })
      .def("__contains__", has_item, "name"_a)
      .def("__len__",
           [](const PyResult& self) { return without_gil([&] { return self.get().num_rows(); }); })
      .def(
          "__arrow_c_stream__",
          [](const PyResult& self, nb::handle) { return to_arrow_stream(table_of(self)); },
          "requested_schema"_a = nb::none())
      .def("_repr_html_",
           [](const PyResult& self) -> std::optional<std::string> {
             if (table_of(self).empty()) return std::nullopt;
             return to_html(table_of(self), self.get().num_rows());
           })
      .def("__repr__", [](const PyResult& self) {
        std::string text = table_of(self).empty() ? self.get().message() : to_text(table_of(self));
        if (text.ends_with('\n')) text.pop_back();
        return text;
      });
}

}  // namespace hopyard::python
