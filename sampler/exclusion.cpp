#include "sampler/exclusion.h"

#include "storage/graph/neighbor_index.h"

namespace hopyard {

Excluded excluded_pairs(Relation relation, Array<NodeIndex> from, Array<NodeIndex> to) {
  if (relation.reverse) std::swap(from, to);
  return {relation.edge_type, std::move(from), std::move(to)};
}

Excluded excluded_edges(const Graph& graph, std::uint32_t type, const Array<EdgeIndex>& edges) {
  const EdgeData& data = graph.edges[type]->data();
  return {type, data.src.pick(edges), data.dst.pick(edges), edges};
}

void bar_edges(const Graph& graph, Relation relation, std::span<const NodeIndex> from,
               std::span<const NodeIndex> to, const Array<EdgeIndex>* edges,
               std::vector<PairSet::Pair>& barred) {
  const Rows& rows = graph.rows(relation);
  const NeighborIndex index(graph.direction(relation));
  index.for_each_pair(rows.view(), from, to, [&](std::size_t i, const Row& row) {
    require_indexable(row.size);
    index.for_each_rank(row, to[i], [&](std::uint64_t rank) {
      if (edges != nullptr && rows.edge(row.position(rank)) != (*edges)[i]) return true;
      barred.push_back({static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(rank)});
      return edges == nullptr;
    });
  });
}

PairSet excluded_ranks(const Graph& graph, Relation relation, std::span<const Excluded> excluded) {
  std::vector<PairSet::Pair> found;
  for (const Excluded& part : excluded) {
    if (part.edge_type != relation.edge_type || part.src.empty()) continue;
    const auto search = [&](const Array<NodeIndex>& from, const Array<NodeIndex>& to) {
      std::size_t at = found.size();
      bar_edges(graph, relation, from, to, part.edges ? &*part.edges : nullptr, found);
      for (; at < found.size(); ++at) found[at].node = from[found[at].node];
    };
    const bool both_ways = part.edges ? graph.schema.edges[relation.edge_type].undirected
                                      : relation.from == relation.to;
    if (both_ways || !relation.reverse) search(part.src, part.dst);
    if (both_ways || relation.reverse) search(part.dst, part.src);
  }
  return PairSet(std::move(found));
}

}  // namespace hopyard
