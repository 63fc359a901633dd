#include "query/language/binder/element_columns.h"

#include "sampler/hop.h"
#include "storage/model/arrays.h"
#include "storage/model/columns.h"

namespace hopyard {
namespace {

constexpr std::string_view node_key = "id";
constexpr std::string_view edge_key = "edge_id";

}  // namespace

bool has_column(const NodeType& type, std::string_view name) {
  return name == node_key || type.find(name);
}

bool has_column(const EdgeType& type, std::string_view name) {
  return name == edge_key || type.find(name);
}

const StoredColumn& node_column(const Graph& graph, std::uint32_t type, std::string_view name) {
  const NodeTable& nodes = *graph.nodes[type];
  return name == node_key ? nodes.ids.ids() : nodes.columns[graph.schema.nodes[type].column(name)];
}

Expression bind_edge_column(const Graph& graph, std::uint32_t type, std::size_t input,
                            std::string_view name) {
  const EdgeTable& edges = *graph.edges[type];
  if (name == edge_key) {
    return Expression::edge_ids(input, edges.data().ids, name);
  }
  return Expression::column(input, edges.data().columns[graph.schema.edges[type].column(name)],
                            name);
}

Expression bind_degree(const Graph& graph, Relation relation, std::uint32_t type,
                       std::size_t input) {
  require_start(graph.schema, relation, type);
  // Not the graph, which keeps its filters and would then keep itself.
  const auto sizes = [edges = graph.edges[relation.edge_type],
                      reverse = relation.reverse](std::span<const std::uint64_t> rows) {
    const auto nodes = tabulate<NodeIndex>(rows.size(), [rows](std::size_t i) { return rows[i]; });
    Buffer<std::int64_t> degrees(rows.size());
    read_rows(edges->rows(reverse).view(), nodes, [out = degrees.data()](auto i, const Row& row) {
      out[i] = static_cast<std::int64_t>(row.size);
    });
    return to_column({Kind::int64}, degrees.finish());
  };
  return Expression::computed(input, {Kind::int64},
                              "degree " + relation_name(graph.schema, relation), sizes);
}

}  // namespace hopyard
