#include "query/api/selected.h"

#include "query/api/access.h"
#include "query/language/plan.h"
#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard::detail {

Matrix<float> Selected::reduce(std::span<const std::size_t> columns, Reduce reduce) const {
  if (shape.size() > max_nodes_per_type) {
    fail(ErrorCode::limit, "{} elements are past the limit of {} for a reduction", shape.size(),
         max_nodes_per_type);
  }
  std::vector<StoredColumn> gathered;
  for (const std::size_t position : columns) gathered.emplace_back(column(position));
  return backend->reduce(gathered, count_up<NodeIndex>(shape.size()), shape, reduce);
}

Array<std::uint8_t> SelectedNodes::mask() const { return backend->mask(index); }

Column SelectedNodes::key(std::size_t /*key*/) const {
  return whole && table().ids.ids().changes() == nullptr ? table().ids.ids().base()
                                                         : backend->node_ids(node_type, index);
}

Column SelectedNodes::column(std::size_t column) const {
  const StoredColumn& stored = table().columns[column];
  return whole && stored.changes() == nullptr ? stored.base() : backend->gather(stored, index);
}

Matrix<float> SelectedNodes::reduce(std::span<const std::size_t> columns, Reduce reduce) const {
  std::vector<StoredColumn> stored;
  for (const std::size_t column : columns) stored.push_back(table().columns[column]);
  return backend->reduce(stored, index, shape, reduce);
}

Nodes SelectedNodes::arranged(const Arrangement& arrangement) const {
  return make_nodes(backend, NodeSelection{node_type, arrangement(index), arrangement.shape});
}

const Array<EdgeIndex>& SelectedEdges::index() const {
  return index_.get([&] {
    if (const auto* given = std::get_if<Array<EdgeIndex>>(&which)) return *given;
    if (const auto* positions = std::get_if<Array<EdgePosition>>(&which)) {
      return backend->edges_at(relation, *positions);
    }
    backend->limit().require(table().size(), sizeof(EdgeIndex));
    return count_up<EdgeIndex>(table().size());
  });
}

Array<NodeIndex> SelectedEdges::stored_end(bool dst) const {
  const EdgeEnds& ends = dst ? table().data().dst : table().data().src;
  return std::holds_alternative<Whole>(which) ? ends.slice(0, ends.size())
                                              : backend->edge_ends(ends, index());
}

Relation SelectedEdges::named() const {
  return arrives ? plan::opposite(schema(), relation) : relation;
}

NodeSelection SelectedEdges::reached() const {
  const auto* positions = std::get_if<Array<EdgePosition>>(&which);
  return {relation.to,
          positions != nullptr ? backend->neighbors_at(relation, *positions)
                               : stored_end(!relation.reverse),
          shape};
}

NodeSelection SelectedEdges::left() const {
  NodeSelection src{relation.from, stored_end(relation.reverse), shape};
  if (table().data().undirected && std::holds_alternative<Array<EdgePosition>>(which)) {
    // It may have been followed from either end: the source is the end that is not the neighbour.
    const Array<NodeIndex> one = src.index.to_host();
    const Array<NodeIndex> other = stored_end(true).to_host();
    const Array<NodeIndex> neighbor = reached().index.to_host();
    src.index = tabulate<NodeIndex>(
        other.size(), [&](std::size_t i) { return one[i] == neighbor[i] ? other[i] : one[i]; });
  }
  return src;
}

Array<std::uint8_t> SelectedEdges::mask() const {
  if (const auto* positions = std::get_if<Array<EdgePosition>>(&which)) {
    return backend->mask(positions->as<std::uint64_t>());
  }
  return backend->mask(index());
}

Column SelectedEdges::key(std::size_t key) const {
  if (key == 0) return backend->edge_ids(relation.edge_type, index());
  const NodeSelection end = key == 1 ? src() : dst();
  return backend->node_ids(end.type, end.index);
}

Column SelectedEdges::column(std::size_t column) const {
  const StoredColumn& stored = table().data().columns[column];
  const bool is_shared = std::holds_alternative<Whole>(which) && backend->device() == nullptr;
  return is_shared && stored.changes() == nullptr ? stored.base()
                                                  : backend->gather(stored, index());
}

Nodes SelectedEdges::src_nodes() const { return make_nodes(backend, src()); }

Nodes SelectedEdges::dst_nodes() const { return make_nodes(backend, dst()); }

// Positions are kept where there are some, because they say which way an edge was followed.
Edges SelectedEdges::arranged(const Arrangement& arrangement) const {
  Which kept;
  if (const auto* positions = std::get_if<Array<EdgePosition>>(&which)) {
    kept = arrangement(*positions);
  } else if (std::holds_alternative<Whole>(which)) {
    kept = arrangement(count_up<EdgeIndex>(arrangement.first + arrangement.shape.size()));
  } else {
    kept = arrangement(index());
  }
  return make_edges(backend, relation, std::move(kept), arrangement.shape, arrives);
}

}  // namespace hopyard::detail
