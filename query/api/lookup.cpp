// The calls of Snapshot that find things.
#include "sampler/lookup.h"

#include "query/api/access.h"
#include "query/api/arguments.h"
#include "query/api/local_snapshot.h"
#include "sampler/view.h"

namespace hopyard {

Snapshot LocalSnapshot::view(const ViewOptions& options) const {
  return make_snapshot(
      backend_->over(make_view(backend_->shared_graph(), detail::limits_of(*backend_, options))),
      caller_);
}

std::size_t LocalSnapshot::num_nodes(std::string_view type) const {
  return backend_->graph().nodes[schema().node_type(type)]->ids.count();
}

std::size_t LocalSnapshot::index_size(std::string_view type) const {
  return backend_->graph().nodes[schema().node_type(type)]->size();
}

std::size_t LocalSnapshot::num_edges(std::string_view type) const {
  return backend_->graph().edges[find_relation(schema(), type).edge_type]->visible_count();
}

Array<std::int64_t> LocalSnapshot::degrees(const Nodes& nodes, std::string_view edge) const {
  const Relation relation = find_relation(schema(), edge);
  const NodeSelection own = detail::selection_in(*backend_, nodes);
  require_start(schema(), relation, own.type);
  return backend_->degrees(relation, own.index);
}

Nodes LocalSnapshot::get_nodes(std::string_view type) const {
  const std::uint32_t position = schema().node_type(type);
  const IdIndex& ids = backend_->graph().nodes[position]->ids;
  backend_->limit().require(ids.count(), sizeof(NodeIndex));
  return detail::make_nodes(backend_, NodeSelection{position, ids.rows(), {ids.count()}},
                            /*whole=*/device() == nullptr && ids.count() == ids.size());
}

Nodes LocalSnapshot::get_nodes(std::string_view type, const Column& ids, Missing missing,
                               const Shape& shape) const {
  NodeSelection found = backend_->find_nodes(schema().node_type(type), ids, missing);
  found.shape = shape;
  return detail::make_nodes(backend_, std::move(found));
}

Nodes LocalSnapshot::get_nodes(const Nodes& nodes, Missing missing) const {
  if (detail::Access::state(nodes).backend == backend_) return nodes;
  NodeSelection found = detail::selection_in(*backend_, nodes, missing);
  found.shape = nodes.shape();
  return detail::make_nodes(backend_, std::move(found));
}

Nodes LocalSnapshot::get_nodes_at(std::string_view type, std::span<const std::int64_t> index,
                                  Missing missing, const Shape& shape) const {
  const std::uint32_t position = schema().node_type(type);
  return detail::make_nodes(
      backend_,
      NodeSelection{position, find_nodes_at(backend_->graph(), position, index, missing), shape});
}

Edges LocalSnapshot::get_edges(std::string_view type) const {
  const Relation relation = find_relation(schema(), type);
  const EdgeTable& table = *backend_->graph().edges[relation.edge_type];
  detail::SelectedEdges::Which which;
  if (table.hides_edges()) {
    backend_->limit().require(table.visible_count(), sizeof(EdgeIndex));
    which = table.visible_edges();
  }
  return detail::make_edges(backend_, relation, std::move(which), Shape{table.visible_count()});
}

Edges LocalSnapshot::get_edges(std::string_view type, std::span<const std::int64_t> edge_ids,
                               Missing missing, const Shape& shape) const {
  const Relation relation = find_relation(schema(), type);
  return detail::make_edges(
      backend_, relation,
      find_edges_by_id(backend_->graph(), relation.edge_type, edge_ids, missing), shape);
}

Edges LocalSnapshot::find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const {
  const Relation relation = find_relation(schema(), type);
  const auto [from, to] = detail::ends_in(*backend_, relation, src, dst);
  return detail::make_edges(backend_, relation,
                            backend_->find_edges(relation, from.index, to.index), src.shape());
}

}  // namespace hopyard
