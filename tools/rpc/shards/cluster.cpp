#include "tools/rpc/shards/cluster.h"

namespace hopyard::rpc {
namespace {

Schema schema_of(const detail::ShardedGraph& graph) {
  Schema schema = graph.blueprint.schema();
  const auto name_labels = [&](ElementType& type) {
    const auto found = graph.label_names.find(type.name);
    if (found != graph.label_names.end()) type.label_names = found->second;
  };
  std::ranges::for_each(schema.nodes, name_labels);
  std::ranges::for_each(schema.edges, name_labels);
  return schema;
}

}  // namespace

void refuse_across_shards(std::string_view what) {
  fail(ErrorCode::state, "a sharded graph does not offer {}", what);
}

Cluster::Cluster(detail::ShardedGraph graph)
    : graph(std::move(graph)), assembler(schema_of(this->graph)) {}

DataType Cluster::id_type(std::string_view type) const {
  return {assembler.schema().nodes[assembler.schema().node_type(type)].id_kind};
}

Column Cluster::checked_ids(std::string_view type, const Column& ids, Missing missing,
                            Round& round) const {
  if (ids.type() != id_type(type)) return graph.blueprint.get_nodes(type, ids).ids();
  if (missing == Missing::error) {
    round.require_nodes(type, ids);
    const Filling<std::int64_t> rows(ids.size());
    for (const auto& [i, owner] : std::views::enumerate(owners_of(ids, 1)))
      rows[i] = owner < 0 ? -1 : i;
    return detail::take_ids(ids, rows.values);
  }
  Round own(graph);
  const auto& asked = own.ask(type, ids, {}, [](auto question, auto&&...) { question.setFind(); });
  own.finish();
  const Column found = asked.joined(0, ids.type());
  return detail::take_ids(found, asked.places());
}

Column Cluster::checked_ids(const Nodes& nodes, Round& round) const {
  return checked_ids(nodes.type(), nodes.ids().to_host(),
                     detail::pending_check(nodes).value_or(Missing::error), round);
}

Nodes Cluster::nodes(std::string_view type, Shape shape, Column ids) const {
  auto fetch = [self = shared_from_this(), type = std::string(type)](const ColumnDef& column,
                                                                     std::span<const Column> keys) {
    detail::require_memory(keys[0].size(), column.type.width());
    Round round(self->graph);
    const auto& asked = round.ask(type, keys[0], column.name,
                                  [](auto question, auto&&...) { question.setColumn(); });
    round.finish();
    return asked.in_order(column.type);
  };
  return assembler.nodes(type, std::move(shape), std::move(ids), {}, {{}, std::move(fetch)});
}

// The owner of an edge's source has the edge.
detail::Fetched Cluster::edge_attributes(const std::string& edge) const {
  return {
      {}, [self = shared_from_this(), edge](const ColumnDef& column, std::span<const Column> keys) {
        const auto word = [&](wire::Question::Builder question, std::size_t, const Rows& rows) {
          auto given = question.initEdgeColumn();
          given.setColumn(WireText(column.name));
          Encoder().put(given.initEdgeIds(), detail::take_rows(keys[0], rows).bytes());
        };
        Round round(self->graph);
        const auto& asked = round.ask(self->graph.blueprint.start_type(edge), keys[1], edge, word);
        round.finish();
        return asked.in_order(column.type);
      }};
}

}  // namespace hopyard::rpc
