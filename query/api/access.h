#pragma once

#include <hopyard/snapshot.h>

#include <memory>
#include <utility>

#include "query/api/selected.h"

namespace hopyard::detail {

/// Makes and opens the public value types, whose constructors and state are private.
struct Access {
  template <class Value, class State>
  static Value make(std::shared_ptr<State> state) {
    return Value(std::move(state));
  }

  static const SelectedNodes& state(const Nodes& nodes) {
    return static_cast<const SelectedNodes&>(*nodes.selected_);
  }
  static const SelectedEdges& state(const Edges& edges) {
    return static_cast<const SelectedEdges&>(*edges.selected_);
  }
};

template <class... Args>
Nodes make_nodes(Args&&... args) {
  return Access::make<Nodes>(std::make_shared<SelectedNodes>(std::forward<Args>(args)...));
}

template <class... Args>
Edges make_edges(Args&&... args) {
  return Access::make<Edges>(std::make_shared<SelectedEdges>(std::forward<Args>(args)...));
}

Subgraph make_subgraph(SharedBackend backend, SampledSubgraph sampled, std::uint64_t seed);
Walks make_walks(SharedBackend backend, WalkPlan plan, Array<NodeIndex> index, std::uint64_t seed);

}  // namespace hopyard::detail
