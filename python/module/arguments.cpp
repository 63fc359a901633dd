#include "python/module/arguments.h"

#include "python/module/arrays.h"
#include "python/module/elements.h"

namespace hopyard::python {

EdgeNames read_edge_names(nb::handle names) {
  const auto read = [](nb::handle name) {
    return argument<std::string>(name, "an edge name", "text");
  };
  if (!is_list(names)) return {read(names)};
  EdgeNames all;
  for (const nb::handle name : names) all.push_back(read(name));
  if (all.empty()) refuse("give at least one edge name");
  return all;
}

Fanouts read_fanouts(nb::handle fanouts) {
  const Input input = read_integers(fanouts, "fanouts", /*allow_null=*/false);
  const Array<std::int64_t> values = input.column.values<std::int64_t>();
  return {values.begin(), values.end()};
}

std::vector<Fanouts> read_fanouts_by_edge(nb::handle fanouts, const EdgeNames& edges) {
  if (!nb::isinstance<nb::dict>(fanouts)) return {read_fanouts(fanouts)};
  const auto by_edge = nb::borrow<nb::dict>(fanouts);
  std::vector<Fanouts> all;
  for (const std::string& edge : edges) {
    if (!by_edge.contains(edge.c_str())) refuse("fanouts has no entry for \"" + edge + "\"");
    all.push_back(read_fanouts(by_edge[edge.c_str()]));
  }
  for (const auto [key, value] : by_edge) {
    if (std::ranges::count(edges, argument<std::string>(key, "an edge name", "text")) == 0) {
      refuse("fanouts has an entry for " + repr_of(key) + ", which is not among the edges");
    }
  }
  return all;
}

namespace {

const Nodes* nodes_of_type(nb::handle nodes, std::string_view type) {
  const Nodes* given = unwrap<Nodes>(nodes);
  if (given != nullptr && given->type() != type) {
    refuse("these are \"" + given->type() + "\" nodes, not \"" + std::string(type) + "\" nodes");
  }
  return given;
}

}  // namespace

Nodes look_up_nodes(const Snapshot& graph, nb::handle nodes, std::string_view type,
                    Missing missing) {
  if (const Nodes* given = nodes_of_type(nodes, type)) {
    return without_gil([&] { return graph.get_nodes(*given, missing); });
  }
  const Input ids = read_ids(nodes);
  return without_gil([&] { return graph.get_nodes(type, ids.column, missing, ids.shape); });
}

Nodes read_nodes(const Snapshot& graph, nb::handle nodes, std::string_view type, Missing missing) {
  if (const Nodes* given = nodes_of_type(nodes, type)) return graph.as_seeds(*given, missing);
  const Input ids = read_ids(nodes);
  const auto find = [&] { return graph.as_seeds(type, ids.column, missing, ids.shape); };
  return ids.column.size() < 1024 && ids.column.device() == nullptr ? find() : without_gil(find);
}

Nodes read_seeds(const Snapshot& graph, nb::handle seeds, const EdgeNames& edges, Missing missing) {
  if (const Nodes* given = unwrap<Nodes>(seeds)) return graph.as_seeds(*given, missing);
  return read_nodes(graph, seeds, graph.start_type(edges.at(0)), missing);
}

std::vector<Nodes> read_typed_seeds(const Snapshot& graph, nb::handle seeds, const EdgeNames& edges,
                                    Missing missing) {
  if (!nb::isinstance<nb::dict>(seeds)) return {read_seeds(graph, seeds, edges, missing)};
  std::vector<Nodes> all;
  for (const auto [type, ids] : nb::borrow<nb::dict>(seeds)) {
    all.push_back(
        read_nodes(graph, ids, argument<std::string>(type, "a node type", "text"), missing));
  }
  return all;
}

Pairs read_pairs(const Snapshot& graph, std::string_view edge, nb::handle src, nb::handle dst,
                 Missing missing) {
  return {std::string(edge), read_nodes(graph, src, graph.start_type(edge), missing),
          read_nodes(graph, dst, graph.end_type(edge), missing)};
}

SubgraphOptions read_layout(nb::handle disjoint, nb::handle max_nodes) {
  return {read_flag(disjoint, "disjoint"),
          argument<std::optional<std::size_t>>(max_nodes, "max_nodes", "a count")};
}

}  // namespace hopyard::python
