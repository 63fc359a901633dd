#include "python/module/elements.h"

#include <hopyard/output.h>

#include "python/module/arrays.h"

namespace hopyard::python {
namespace {

template <class T>
nb::object shaped(T values, const Shape& shape) {
  return to_array(std::move(values), shape.dims());
}

template <class T>
nb::object shaped(Matrix<T> matrix, const Shape& shape) {
  return to_array(std::move(matrix.values), with_axis(shape.dims(), matrix.columns));
}

template <class T>
nb::object shaped(std::optional<T> values, const Shape& shape) {
  return values ? shaped(*std::move(values), shape) : nb::none();
}

// Fetches a flat attribute, and gives it the elements' shape.
template <class T, class Attribute>
auto array_of(Attribute (T::*fetch)() const) {
  return [fetch](const T& elements) {
    return shaped(without_gil([&] { return (elements.*fetch)(); }), elements.shape());
  };
}

nb::object string_attrs(const Elements& elements) {
  const std::optional<Column> stacked = without_gil([&] { return elements.string_attrs(); });
  if (!stacked) return nb::none();
  const auto plain_text = [](const ColumnDef& column) {
    return column.role == Role::none && column.type.kind == Kind::string;
  };
  const auto width = std::ranges::count_if(elements.declaration().columns, plain_text);
  return to_array(*stacked, with_axis(elements.shape().dims(), width));
}

nb::object is_null(const PyElements& self, std::string_view name) {
  return shaped(without_gil([&] {
                  const Column column = self.get()[name].to_host();
                  std::vector<std::uint8_t> nulls(column.size());
                  for (std::size_t i = 0; i < nulls.size(); ++i)
                    nulls[i] = column.is_null(i) ? 1 : 0;
                  return Array(std::move(nulls)).to(self.get().device());
                }),
                self.get().shape());
}

std::size_t length(const PyElements& self) {
  const Shape& shape = self.get().shape();
  if (shape.dims().empty()) throw nb::type_error("a single element has no len()");
  return shape.is_ragged() ? shape.rows() : shape.dims()[0];
}

template <class T>
std::string first_as_html(const PyDense<T>& self) {
  constexpr std::size_t shown = 20;
  return without_gil(
      [&] { return to_html(self.get().head(shown).table(), self.get().size(), shown); });
}

void bind_shared(nb::module_& module) {
  nb::class_<PyElements> type(module, "Elements", "What Nodes and Edges share.");
  def_cached(type, "mask", array_of(&Elements::mask), "False for padding.");
  def_cached(type, "weights", array_of(&Elements::weights), "The WEIGHT column, or None.");
  def_cached(type, "labels", array_of(&Elements::labels), "The LABEL as integers, or None.");
  def_cached(type, "timestamps", array_of(&Elements::timestamps), "The TIME column, or None.");
  def_cached(type, "int_attrs", array_of(&Elements::int_attrs),
             "The INT, BOOL and TIMESTAMP columns without a role, on a last axis; or None.");
  def_cached(type, "float_attrs", array_of(&Elements::float_attrs),
             "The float and vector columns without a role, as float32 on a last axis; or None.");
  def_cached(type, "string_attrs", string_attrs,
             "The STRING columns without a role, on a last axis; or None.");
  type.def_prop_ro(
          "shape", [](const PyElements& self) { return to_tuple(self.get().shape().dims()); },
          "That of the input, or of the hop.")
      .def("__len__", length)
      .def("__iter__",
           [](nb::handle self) {
             refuse(repr_of(self) + " is no list of values; read its ids or one of its columns");
           })
      .def("__repr__",
           [](nb::handle self) {
             return nb::str("{}({!r}, shape={})")
                 .format(self.type().attr("__name__"), self.attr("type"), self.attr("shape"));
           })
      .def(
          "__getitem__",
          [](PyElements& self, const std::string& name) {
            return self.once("[" + name, [&] {
              return shaped(without_gil([&] { return self.get()[name]; }), self.get().shape());
            });
          },
          "column"_a, "A column's values. Padding and nulls give zeros, NaN or None.")
      .def("is_null", is_null, "column"_a, "True where the column is null, padding included.")
      .def(
          "embedding_agg",
          [](const PyElements& self, std::string_view func, std::optional<std::string_view> attr) {
            return to_array(
                without_gil([&] { return self.get().embedding_agg(parse_reduce(func), attr); }));
          },
          "func"_a = "sum", "attr"_a = nb::none(),
          "Reduces a column, or float_attrs, over each row: sum, mean, min, max or prod.")
      .def(
          "__arrow_c_stream__",
          [](const PyElements& self, nb::handle) {
            return to_arrow_stream(without_gil([&] { return self.get().table(); }));
          },
          "requested_schema"_a = nb::none());
}

nb::object row_lengths(const Elements& elements) {
  const Array<std::int64_t>& indptr = elements.shape().indptr();
  std::vector<std::int64_t> lengths(indptr.size() - 1);
  for (std::size_t row = 0; row < lengths.size(); ++row)
    lengths[row] = indptr[row + 1] - indptr[row];
  return to_array(Array(std::move(lengths)).to(elements.device()));
}

nb::object dense_positions(const Elements& elements) {
  const Array<std::int64_t>& indptr = elements.shape().indptr();
  std::vector<std::int64_t> pairs;
  pairs.reserve(2 * elements.size());
  for (std::int64_t row = 0; row + 1 < std::ssize(indptr); ++row) {
    for (std::int64_t i = 0; i < indptr[row + 1] - indptr[row]; ++i)
      pairs.insert(pairs.end(), {row, i});
  }
  return to_array(
      Matrix<std::int64_t>{Array(std::move(pairs)).to(elements.device()), elements.size(), 2});
}

template <class T>
void bind_sparse(nb::module_& module, const char* name) {
  using Sparse = PySparse<T>;
  nb::class_<Sparse, PyDense<T>> type(module, name, "Ragged rows, whose values are flat.");
  def_cached(type, "offsets", row_lengths, "The length of each row.");
  def_cached(type, "indices", dense_positions, "The (row, column) of each value in to_dense().");
  def_cached(
      type, "indptr",
      [](const Elements& elements) {
        const Array<std::int64_t>& indptr = elements.shape().indptr();
        return to_array(Array(std::vector(indptr.begin(), indptr.end())).to(elements.device()));
      },
      "Row i is the values from indptr[i] to indptr[i + 1].");
  type.def_prop_ro(
          "dense_shape",
          [](const Sparse& self) {
            const Shape& shape = self.get().shape();
            return nb::make_tuple(shape.rows(), shape.longest_row());
          },
          "The shape of to_dense().")
      .def(
          "to_dense",
          [](const Sparse& self) {
            return wrap(without_gil([&] { return self.get().to_dense(); }));
          },
          "The rows padded on the right to the longest.")
      .def(
          "row", [](const Sparse& self, std::size_t row) { return wrap(self.get().row(row)); },
          "One row.")
      .def("__iter__", [](nb::handle self) {
        const nb::dict builtins = nb::builtins();
        return builtins["map"](self.attr("row"), builtins["range"](nb::len(self)));
      });
}

}  // namespace

void bind_elements(nb::module_& module) {
  bind_shared(module);

  using PyNodes = PyDense<Nodes>;
  nb::class_<PyNodes, PyElements> nodes(module, "Nodes", "Nodes of one type, or padding.");
  nodes
      .def_prop_ro(
          "type", [](const PyNodes& self) { return self.get().type(); }, "The node type's name.")
      .def("_repr_html_", first_as_html<Nodes>);
  def_cached(nodes, "ids", array_of(&Nodes::ids), "-1 or None for padding.");
  def_cached(nodes, "index", array_of(&Nodes::index),
             "Dense row numbers, for embedding tables; -1 for padding.");
  bind_sparse<Nodes>(module, "SparseNodes");

  using PyEdges = PyDense<Edges>;
  nb::class_<PyEdges, PyElements> edges(
      module, "Edges",
      "Edges of one type. In a sample, src was expanded and dst is its neighbour.");
  edges
      .def_prop_ro(
          "edge_type", [](const PyEdges& self) { return self.get().edge_type(); },
          "With a leading ~ where they were followed backwards.")
      .def("_repr_html_", first_as_html<Edges>)
      .def_prop_ro(
          "src_type", [](const PyEdges& self) { return self.get().src_type(); },
          "The node type of the sources.")
      .def_prop_ro(
          "dst_type", [](const PyEdges& self) { return self.get().dst_type(); },
          "The node type of the destinations.")
      .def_prop_ro(
          "type",
          [](const PyEdges& self) {
            const Edges& own = self.get();
            return nb::make_tuple(own.src_type(), own.dst_type(), own.edge_type());
          },
          "(src_type, dst_type, edge_type)");
  def_cached(edges, "edge_ids", array_of(&Edges::edge_ids), "-1 for padding.");
  def_cached(edges, "src_ids", array_of(&Edges::src_ids), "-1 or None for padding.");
  def_cached(edges, "dst_ids", array_of(&Edges::dst_ids), "-1 or None for padding.");
  const auto nodes_of = [](Nodes (Edges::*fetch)() const) {
    return [fetch](const Edges& own) { return wrap(without_gil([&] { return (own.*fetch)(); })); };
  };
  def_cached(edges, "src_nodes", nodes_of(&Edges::src_nodes), "The sources, in the same shape.");
  def_cached(edges, "dst_nodes", nodes_of(&Edges::dst_nodes),
             "The destinations, in the same shape.");
  bind_sparse<Edges>(module, "SparseEdges");
}

}  // namespace hopyard::python
