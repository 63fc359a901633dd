#include <hopyard/output.h>

#include <array>

#include "python/module/arguments.h"
#include "python/module/arrays.h"
#include "python/module/elements.h"
#include "python/module/limits.h"
#include "python/module/samples.h"

namespace hopyard::python {
namespace {

nb::object to_schema(const Schema& schema) {
  const nb::module_ classes = nb::module_::import_("hopyard.schema");
  const auto make = [&](const char* kind, const auto& type, auto... own) {
    constexpr std::array<const char*, 4> roles = {nullptr, "WEIGHT", "LABEL", "TIME"};
    nb::dict columns;
    for (const ColumnDef& column : type.columns) {
      const char* role = roles[static_cast<std::size_t>(column.role)];
      columns[column.name.c_str()] = classes.attr("ColumnDef")(
          column.name, column.type.name(), role == nullptr ? nb::none() : nb::cast(role));
    }
    return classes.attr(kind)(type.name, columns, to_list(type.label_names), to_statement(type),
                              own...);
  };
  nb::dict nodes, edges;
  for (const NodeType& type : schema.nodes) {
    nodes[type.name.c_str()] = make("NodeType", type, DataType{type.id_kind}.name());
  }
  for (const EdgeType& type : schema.edges) {
    edges[type.name.c_str()] =
        make("EdgeType", type, type.src_type, type.dst_type, type.undirected);
  }
  return classes.attr("Schema")(nodes, edges);
}

nb::object get_nodes(const Snapshot& graph, std::string_view type, nb::handle ids,
                     std::string_view missing_name, nb::handle index) {
  const Missing missing = parse_missing(missing_name);
  if (!ids.is_none() && !index.is_none()) refuse("give ids or index, not both");
  if (!ids.is_none()) return wrap(look_up_nodes(graph, ids, type, missing));
  if (index.is_none()) return wrap(without_gil([&] { return graph.get_nodes(type); }));
  const Input rows = read_integers(index, "index");
  return wrap(without_gil([&] {
    return graph.get_nodes_at(type, rows.column.values<std::int64_t>(), missing, rows.shape);
  }));
}

nb::object get_edges(const Snapshot& graph, std::string_view type, nb::handle edge_ids,
                     std::string_view missing) {
  if (edge_ids.is_none()) return wrap(without_gil([&] { return graph.get_edges(type); }));
  const Input ids = read_integers(edge_ids, "edge_ids");
  return wrap(without_gil([&] {
    return graph.get_edges(type, ids.column.values<std::int64_t>(), parse_missing(missing),
                           ids.shape);
  }));
}

nb::object find_edges(const Snapshot& graph, std::string_view type, nb::handle src, nb::handle dst,
                      std::string_view missing) {
  const Pairs pairs = read_pairs(graph, type, src, dst, parse_missing(missing));
  return wrap(without_gil([&] { return graph.find_edges(type, pairs.src, pairs.dst); }));
}

nb::object degrees(const Snapshot& graph, nb::handle seeds, const std::string& edge,
                   std::string_view missing) {
  const Nodes nodes = read_seeds(graph, seeds, {edge}, parse_missing(missing));
  return to_array(without_gil([&] { return graph.degrees(nodes, edge); }), nodes.shape().dims());
}

nb::object view(nb::handle self, nb::handle before, nb::handle where, nb::handle exclude,
                nb::handle inclusive, nb::handle window, std::string_view missing) {
  const auto& graph = nb::cast<const Snapshot&>(self);
  std::vector<nb::object> keep;
  const ViewOptions options{read_conditions(where), read_cutoffs(before, keep),
                            read_flag(inclusive, "inclusive"), read_window(window),
                            read_exclusions(graph, exclude, parse_missing(missing))};
  nb::object made = nb::cast(until_interrupted([&] { return graph.view(options); }));

  // What a pickle needs to make it again.
  const auto listed = [](const Column& ids) {
    return to_array(ids.to_host(), std::array{ids.size()});
  };
  nb::list edges, pairs;
  for (const Exclusion& part : options.exclude) {
    if (const auto* ends = std::get_if<Pairs>(&part)) {
      nb::dict entry;
      entry[ends->edge.c_str()] = nb::make_tuple(listed(ends->src.ids()), listed(ends->dst.ids()));
      pairs.append(entry);
    } else {
      edges.append(nb::make_tuple(std::get<Edges>(part).edge_type(),
                                  listed(std::get<Edges>(part)["edge_id"])));
    }
  }
  const nb::object limits = nb::borrow(reinterpret_cast<PyObject*>(&PyDict_Type))(
      "before"_a = before, "where"_a = where, "inclusive"_a = inclusive, "window"_a = window);
  made.attr("_view_of") =
      nb::make_tuple(self, nb::module_::import_("copy").attr("deepcopy")(limits), edges, pairs);
  return made;
}

nb::tuple reduce(nb::handle self) {
  const nb::module_ transfer = nb::module_::import_("hopyard._transfer");
  if (nb::hasattr(self, "_view_of"))
    return nb::make_tuple(transfer.attr("open_view"), self.attr("_view_of"));
  const std::string handle = nb::cast<const Snapshot&>(self).handle();
  return nb::make_tuple(transfer.attr("open_snapshot"),
                        nb::make_tuple(nb::bytes(handle.data(), handle.size()), self.attr("device"),
                                       nb::getattr(self, "_device_memory", nb::none())));
}

nb::object query(const Snapshot& graph, std::string_view text, nb::handle params, nb::handle seed,
                 nb::handle timeout, nb::handle cancel) {
  return run_query(params, seed, timeout, cancel, [&](const auto&... given) {
    return without_gil([&] { return graph.query(text, given...); });
  });
}

}  // namespace

void bind_snapshot(nb::module_& module) {
  nb::class_<Snapshot> type(
      module, "Snapshot",
      "One immutable version of a database, valid through commits, close and fork.",
      nb::dynamic_attr());
  bind_sampling(type);
  type.def_prop_ro("version", &Snapshot::version, "The number of commits that it holds.")
      .def_prop_ro(
          "device",
          [](const Snapshot& graph) {
            return graph.device() != nullptr ? graph.device()->name() : "cpu";
          },
          "Where its calls run, and where the arrays that they give are.")
      .def_prop_ro(
          "schema", [](const Snapshot& graph) { return to_schema(graph.schema()); },
          "The types, with their columns.")
      .def("num_nodes", &Snapshot::num_nodes, "type"_a, "How many nodes the type has.")
      .def("num_edges", &Snapshot::num_edges, "type"_a,
           "How many edges the type has; an undirected one counts once.")
      .def("index_size", &Snapshot::index_size, "type"_a, "The size of an embedding table.")
      .def("get_nodes", get_nodes, "type"_a, "ids"_a = nb::none(), "missing"_a = "error",
           nb::kw_only(), "index"_a = nb::none(),
           "Nodes by id or by index, in the shape of the input; with neither, all of the type.")
      .def("get_edges", get_edges, "type"_a, "edge_ids"_a = nb::none(), "missing"_a = "error",
           "Edges by edge_id, in the shape of the input; without ids, all of the type.")
      .def("find_edges", find_edges, "type"_a, "src"_a, "dst"_a, "missing"_a = "error",
           "The earliest edge between each pair, and padding where there is none.")
      .def("degrees", degrees, "seeds"_a, "edge"_a, "missing"_a = "error",
           "How many edges each seed has along the edge name, in the shape of the input.")
      .def("view", view, nb::kw_only(), "before"_a = nb::none(), "where"_a = nb::none(),
           "exclude"_a = nb::none(), "inclusive"_a = false, "window"_a = nb::none(),
           "missing"_a = "error", "The same version without some edges, for every call on it.")
      .def("query", query, "text"_a, "params"_a = nb::none(), "seed"_a = nb::none(), nb::kw_only(),
           "timeout"_a = nb::none(), "cancel"_a = nb::none(),
           "Runs statements that only read, and returns the last one's answer.")
      .def("prepare", &Snapshot::prepare, "text"_a, nb::call_guard<ReleasedGil>(),
           "Parses and plans one chain, to run it many times or in batches.")
      .def("_repr_html_",
           [](nb::handle self) -> std::optional<std::string> {
             if (nb::hasattr(self, "_is_sharded")) return std::nullopt;
             const auto& graph = nb::cast<const Snapshot&>(self);
             const Result types = without_gil([&] { return graph.query("SHOW SCHEMA"); });
             return to_html(types.table(), types.num_rows(), types.num_rows());
           })
      .def("__reduce__", reduce)
      .def("__copy__", [](nb::handle self) { return nb::borrow(self); })
      .def("__deepcopy__", [](nb::handle self, nb::handle /*memo*/) { return nb::borrow(self); })
      .def("__repr__", [](const Snapshot& graph) {
        nb::dict nodes, edges;
        for (const auto& t : graph.schema().nodes) nodes[t.name.c_str()] = graph.num_nodes(t.name);
        for (const auto& t : graph.schema().edges) edges[t.name.c_str()] = graph.num_edges(t.name);
        return nb::str("Snapshot(version={}, nodes={}, edges={})")
            .format(graph.version(), nodes, edges);
      });
}

}  // namespace hopyard::python
