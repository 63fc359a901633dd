#pragma once

#include <hopyard/engine.h>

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

  static const NodesState& state(const Nodes& nodes) {
    return static_cast<const NodesState&>(*nodes.selected_);
  }
  static const EdgesState& state(const Edges& edges) {
    return static_cast<const EdgesState&>(*edges.selected_);
  }
  /// Null unless the state is of that class.
  template <class State>
  static const State* state_as(const Elements& elements) {
    return dynamic_cast<const State*>(elements.selected_.get());
  }
  static const SnapshotEngine& engine(const Snapshot& snapshot) { return *snapshot.engine_; }
  static const ResultEngine& engine(const Result& result) { return *result.engine_; }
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
