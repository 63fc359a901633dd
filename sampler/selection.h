// What the kernels return, before the public value types wrap it.
#pragma once

#include <hopyard/shape.h>

#include <optional>
#include <string>
#include <vector>

#include "storage/graph/graph.h"

namespace hopyard {

/// Nodes of one type, with no_node for padding.
struct NodeSelection {
  std::uint32_t type = 0;
  Array<NodeIndex> index;
  Shape shape;

  NodeSelection to_host() const { return {type, index.to_host(), shape}; }
};

/// A hop of trees. The positions are in the rows of `relation`, and have the nodes' shape.
struct SampledLayer {
  Relation relation;
  NodeSelection nodes;
  Array<EdgePosition> positions;
};

/// A node's place among the nodes of its type in a subgraph.
using LocalIndex = std::uint32_t;

/// As Subgraph::pairs and Subgraph::pair_labels, on the CPU.
struct LabeledPairs {
  Matrix<std::int64_t> pairs;
  Array<float> labels;
};

struct SampledSubgraph {
  struct NodeSet {
    std::uint32_t type = 0;
    Array<NodeIndex> index;
    std::vector<std::int64_t> counts;           ///< The seeds, then each hop.
    Array<LocalIndex> seed_index;               ///< no_node for padding
    std::optional<Array<std::uint32_t>> batch;  ///< Each node's seed, in a disjoint subgraph.
  };
  struct EdgeSet {
    std::string name;
    Relation relation;
    Array<EdgePosition> positions;
    Array<LocalIndex> neighbors;
    Array<LocalIndex> expanded;  ///< Never falls.
    std::vector<std::int64_t> counts;
  };

  std::vector<NodeSet> nodes;
  std::vector<EdgeSet> edges;
  std::optional<LabeledPairs> links;
};

/// Makes the rows of `shape` out of the next hop's values: each takes all that descends from it.
/// From rows of one seed each, this finds every seed's share of a later hop.
Shape descend(const Shape& shape, const Shape& next);

}  // namespace hopyard
