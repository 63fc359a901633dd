#pragma once

#include <span>

#include "sampler/pair_set.h"
#include "storage/graph/graph.h"

namespace hopyard {

/// Edges of one type to leave out. Padding is ignored.
struct Excluded {
  std::uint32_t edge_type = 0;
  /// The ends as the type stores them.
  Array<NodeIndex> src;
  Array<NodeIndex> dst;
  /// Which edge between each two. Without it, all of them, and within one node type both ways.
  std::optional<Array<EdgeIndex>> edges;
};

/// The edges between pairs along a relation.
Excluded excluded_pairs(Relation relation, Array<NodeIndex> from, Array<NodeIndex> to);
/// Just these edges.
Excluded excluded_edges(const Graph& graph, std::uint32_t type, const Array<EdgeIndex>& edges);

/// For Limits::barred: adds the ranks of the edges from each from[i] to to[i], or with `edges` of
/// edges[i] alone.
void bar_edges(const Graph& graph, Relation relation, std::span<const NodeIndex> from,
               std::span<const NodeIndex> to, const Array<EdgeIndex>* edges,
               std::vector<PairSet::Pair>& barred);

/// The ranks that are left out of each of the relation's rows.
PairSet excluded_ranks(const Graph& graph, Relation relation, std::span<const Excluded> excluded);

}  // namespace hopyard
