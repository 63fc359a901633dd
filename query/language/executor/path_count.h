#pragma once

#include "storage/graph/graph.h"
#include "storage/model/buffer.h"

namespace hopyard {

/// Counts the paths along whole rows, by keeping how many paths end in each node rather than the
/// paths. Borrows the graph.
class PathCounter {
 public:
  /// The paths start at nodes of that type.
  PathCounter(const Graph& graph, std::uint32_t type)
      : graph_(&graph), bound_(graph.nodes[type]->size()) {}

  /// One path for each. Padding has none.
  void add(std::span<const NodeIndex> nodes);
  /// Throws if there are more than an INT holds.
  std::int64_t count(std::span<const Relation> relations) &&;

 private:
  void add(NodeIndex node, std::uint64_t paths);
  void tally();
  void list();
  PathCounter after(Relation relation) const;

  const Graph* graph_;
  std::size_t bound_;
  // Few ends are listed, with repeats. Many are tallied by node, a few at a time.
  Buffer<NodeIndex> nodes_;
  Buffer<std::uint64_t> paths_;
  Buffer<std::uint64_t> tally_;
};

}  // namespace hopyard
