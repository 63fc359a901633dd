#include "tools/rpc/server/values.h"

#include "tools/rpc/server/session.h"

namespace hopyard::rpc {

void ValueEncoder::put(wire::Version::Builder out, const Snapshot& snapshot, std::size_t weight) {
  out.setSnapshot(serve_snapshot(session_, snapshot, weight));
  out.setNumber(snapshot.version());
  const auto& [nodes, edges] = snapshot.schema();
  auto types = out.initTypes(nodes.size() + edges.size());
  unsigned next = 0;
  for (const NodeType& type : nodes) {
    put(types[next], type);
    types[next].getNode().setIndexSize(snapshot.index_size(type.name));
    types[next++].setCount(snapshot.num_nodes(type.name));
  }
  for (const EdgeType& type : edges) {
    put(types[next], type);
    types[next++].setCount(snapshot.num_edges(type.name));
  }
}

void ValueEncoder::put_columns(auto out, const Elements& elements) {
  const ElementType& type = elements.declaration();
  std::vector<const ColumnDef*> wanted;
  for (const ColumnDef& column : type.columns) {
    if (is_wanted(attributes, type, column)) wanted.push_back(&column);
  }
  auto columns = out.initColumns(wanted.size());
  for (const auto& [i, column] : std::views::enumerate(wanted)) {
    columns[i].setName(WireText(column->name));
    put(columns[i].initColumn(), elements[column->name]);
  }
}

void ValueEncoder::put_keys(wire::Nodes::Builder out, const Nodes& nodes) {
  out.setType(WireText(nodes.type()));
  put(out.initShape(), nodes.shape());
  put(out.initIds(), nodes.ids());
  put(out.initIndex(), nodes.index());
}

void ValueEncoder::put(wire::Nodes::Builder out, const Nodes& nodes) {
  put_keys(out, nodes);
  put_columns(out, nodes);
}

void ValueEncoder::put_without_dst(wire::Edges::Builder out, const Edges& edges) {
  out.setType(WireText(edges.edge_type()));
  put(out.initEdgeIds(), edges["edge_id"]);
  put_keys(out.initSrc(), edges.src_nodes());
  put_columns(out, edges);
}

void ValueEncoder::put(wire::Edges::Builder out, const Edges& edges) {
  put_without_dst(out, edges);
  put_keys(out.initDst(), edges.dst_nodes());
}

void ValueEncoder::put(wire::Layer::Builder out, const Layer& layer) {
  put(out.initNodes(), layer.nodes);
  put_without_dst(out.initEdges(), layer.edges);
}

void ValueEncoder::put(wire::Subgraph::Builder out, const Subgraph& subgraph) {
  const std::vector<std::string> types = subgraph.node_types();
  auto node_sets = out.initNodes(types.size());
  for (const auto& [i, type] : std::views::enumerate(types)) {
    put(node_sets[i].initNodes(), subgraph.nodes(type));
    put(node_sets[i].initCounts(), subgraph.node_counts(type));
    put(node_sets[i].initSeedIndex(), subgraph.seed_index(type));
    if (const auto batch = subgraph.batch(type)) put(node_sets[i].initBatch(), *batch);
  }
  const std::vector<std::string> names = subgraph.edge_types();
  auto edge_sets = out.initEdges(names.size());
  for (const auto& [i, name] : std::views::enumerate(names)) {
    const Edges edges = subgraph.edges(name);
    edge_sets[i].setName(WireText(name));
    put(edge_sets[i].initEdgeIds(), edges["edge_id"]);
    put_columns(edge_sets[i], edges);
    put(edge_sets[i].initCounts(), subgraph.edge_counts(name));
    put(edge_sets[i].initEdgeIndex(), subgraph.edge_index(name).values);
  }
  if (const auto pairs = subgraph.pairs()) put(out.initPairs(), pairs->values);
  if (const auto labels = subgraph.pair_labels()) put(out.initPairLabels(), *labels);
  out.setSeed(subgraph.seed());
}

void ValueEncoder::put(wire::Walks::Builder out, const Walks& walks) {
  put(out.initIndex(), walks.index());
  if (walks.has_one_id_type()) put(out.initIds(), walks.ids());
  out.setTypes(WireTexts(walks.types()));
  out.setSeed(walks.seed());
}

void ValueEncoder::put(wire::ImportReport::Builder out, const ImportReport& report) {
  out.setRowsLoaded(report.rows_loaded);
  out.setRowsSkipped(report.rows_skipped);
  out.setNodesCreated(report.nodes_created);
  out.setReasons(WireTexts(report.reasons));
  out.setCreated(WireTexts(report.created));
  out.setNotes(WireTexts(report.notes));
}

void ValueEncoder::put(wire::Items::Builder out, const Result& result,
                       std::span<const std::string> aliases) {
  put(out.initVersion(), detail::snapshot_of(result));
  auto list = out.initList(aliases.size());
  for (const auto& [i, alias] : std::views::enumerate(aliases)) {
    list[i].setName(WireText(alias));
    const Result::Item item = result[alias];
    if (const auto* own = std::get_if<Nodes>(&item)) put(list[i].initNodes(), *own);
    if (const auto* own = std::get_if<Edges>(&item)) put(list[i].initEdges(), *own);
    if (const auto* own = std::get_if<Subgraph>(&item)) put(list[i].initSubgraph(), *own);
    if (const auto* own = std::get_if<Walks>(&item)) put(list[i].initWalks(), *own);
  }
}

void ValueEncoder::put(wire::Result::Builder out, const Result& result) {
  const std::size_t before = bytes();
  const std::vector<std::string> aliases = result.aliases();
  out.setAliases(WireTexts(aliases));
  out.setMessage(WireText(result.message()));
  out.setSeed(result.seed());
  if (result.report()) put(out.initReport(), *result.report());
  if (result.has_table() || aliases.empty()) {
    put(out.initTable(result.table().size()), result.table());
  } else {
    put(out.initItems(), result, aliases);
  }
  if (!result.has_table() || !aliases.empty()) {
    out.setRest(serve_rest(session_, result, bytes() - before));
  }
}

}  // namespace hopyard::rpc
