// The calls of Snapshot that find things.
#include "sampler/lookup.h"

#include <hopyard/snapshot.h>

#include "query/api/access.h"
#include "query/api/arguments.h"
#include "sampler/view.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

Shape shape_for(std::size_t size, const std::optional<Shape>& shape) {
  if (shape && shape->size() != size) {
    fail(ErrorCode::argument, "the shape holds {} values, but there are {}", shape->size(), size);
  }
  return shape ? *shape : Shape{size};
}

}  // namespace

std::uint64_t Snapshot::version() const { return backend_->graph().version; }

const Schema& Snapshot::schema() const { return backend_->graph().schema; }

const Device* Snapshot::device() const { return backend_->device(); }

Snapshot Snapshot::view(const ViewOptions& options) const {
  return Snapshot(
      backend_->over(make_view(backend_->shared_graph(), detail::limits_of(*backend_, options))));
}

std::size_t Snapshot::num_nodes(std::string_view type) const {
  return backend_->graph().nodes[schema().node_type(type)]->ids.count();
}

std::size_t Snapshot::index_size(std::string_view type) const {
  return backend_->graph().nodes[schema().node_type(type)]->size();
}

std::size_t Snapshot::num_edges(std::string_view type) const {
  return backend_->graph().edges[find_relation(schema(), type).edge_type]->visible_count();
}

const std::string& Snapshot::start_type(std::string_view edge) const {
  return schema().nodes[find_relation(schema(), edge).from].name;
}

const std::string& Snapshot::end_type(std::string_view edge) const {
  return schema().nodes[find_relation(schema(), edge).to].name;
}

Array<std::int64_t> Snapshot::degrees(const Nodes& nodes, std::string_view edge) const {
  const Relation relation = find_relation(schema(), edge);
  const NodeSelection own = detail::selection_in(*backend_, nodes);
  require_start(schema(), relation, own.type);
  return backend_->degrees(relation, own.index);
}

Nodes Snapshot::get_nodes(std::string_view type) const {
  const std::uint32_t position = schema().node_type(type);
  const IdIndex& ids = backend_->graph().nodes[position]->ids;
  backend_->limit().require(ids.count(), sizeof(NodeIndex));
  return detail::make_nodes(backend_, NodeSelection{position, ids.rows(), {ids.count()}},
                            /*whole=*/device() == nullptr && ids.count() == ids.size());
}

Nodes Snapshot::get_nodes(std::string_view type, const Column& ids, Missing missing,
                          const std::optional<Shape>& shape) const {
  NodeSelection found = backend_->find_nodes(schema().node_type(type), ids, missing);
  found.shape = shape_for(ids.size(), shape);
  return detail::make_nodes(backend_, std::move(found));
}

Nodes Snapshot::get_nodes(const Nodes& nodes, Missing missing) const {
  if (detail::Access::state(nodes).backend == backend_) return nodes;
  NodeSelection found = detail::selection_in(*backend_, nodes, missing);
  found.shape = nodes.shape();
  return detail::make_nodes(backend_, std::move(found));
}

Nodes Snapshot::get_nodes_at(std::string_view type, std::span<const std::int64_t> index,
                             Missing missing, const std::optional<Shape>& shape) const {
  const std::uint32_t position = schema().node_type(type);
  return detail::make_nodes(
      backend_, NodeSelection{position, find_nodes_at(backend_->graph(), position, index, missing),
                              shape_for(index.size(), shape)});
}

Nodes Snapshot::get_nodes_at(std::string_view type, const Array<std::int64_t>& index,
                             Missing missing, const std::optional<Shape>& shape) const {
  return get_nodes_at(type, std::span<const std::int64_t>(index.to_host()), missing, shape);
}

Edges Snapshot::get_edges(std::string_view type, const Array<std::int64_t>& edge_ids,
                          Missing missing, const std::optional<Shape>& shape) const {
  return get_edges(type, std::span<const std::int64_t>(edge_ids.to_host()), missing, shape);
}

Edges Snapshot::get_edges(std::string_view type) const {
  const Relation relation = find_relation(schema(), type);
  const EdgeTable& table = *backend_->graph().edges[relation.edge_type];
  detail::SelectedEdges::Which which;
  if (table.hides_edges()) {
    backend_->limit().require(table.visible_count(), sizeof(EdgeIndex));
    which = table.visible_edges();
  }
  return detail::make_edges(backend_, relation, std::move(which), Shape{table.visible_count()});
}

Edges Snapshot::get_edges(std::string_view type, std::span<const std::int64_t> edge_ids,
                          Missing missing, const std::optional<Shape>& shape) const {
  const Relation relation = find_relation(schema(), type);
  return detail::make_edges(
      backend_, relation,
      find_edges_by_id(backend_->graph(), relation.edge_type, edge_ids, missing),
      shape_for(edge_ids.size(), shape));
}

Edges Snapshot::find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const {
  const Relation relation = find_relation(schema(), type);
  const auto [from, to] = detail::ends_in(*backend_, relation, src, dst);
  return detail::make_edges(backend_, relation,
                            backend_->find_edges(relation, from.index, to.index), src.shape());
}

}  // namespace hopyard
