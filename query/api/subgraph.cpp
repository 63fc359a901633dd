#include <hopyard/subgraph.h>

#include "query/api/access.h"
#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard {

struct detail::SubgraphState {
  SharedBackend backend;
  SampledSubgraph sampled;
  std::uint64_t seed;

  const std::string& name(const SampledSubgraph::NodeSet& nodes) const {
    return backend->graph().schema.nodes[nodes.type].name;
  }
  static const std::string& name(const SampledSubgraph::EdgeSet& edges) { return edges.name; }

  template <class Set>
  std::vector<std::string> names(const std::vector<Set>& sets) const {
    std::vector<std::string> all;
    all.reserve(sets.size());
    for (const Set& set : sets) all.push_back(name(set));
    return all;
  }

  template <class Set>
  const Set& find(const std::vector<Set>& sets, std::string_view what, std::string_view key) const {
    for (const Set& set : sets) {
      if (name(set) == key) return set;
    }
    const std::vector<std::string> all = names(sets);
    fail(ErrorCode::schema, "the subgraph has {}",
         no_such(what, key, std::vector<std::string_view>(all.begin(), all.end())));
  }

  const auto& nodes(std::string_view type) const { return find(sampled.nodes, "node type", type); }
  const auto& edges(std::string_view edge) const { return find(sampled.edges, "edge type", edge); }
};

Subgraph detail::make_subgraph(SharedBackend backend, SampledSubgraph sampled, std::uint64_t seed) {
  return Access::make<Subgraph>(
      std::make_shared<SubgraphState>(std::move(backend), std::move(sampled), seed));
}

std::vector<std::string> Subgraph::node_types() const {
  return state_->names(state_->sampled.nodes);
}

std::vector<std::string> Subgraph::edge_types() const {
  return state_->names(state_->sampled.edges);
}

Nodes Subgraph::nodes(std::string_view type) const {
  const auto& nodes = state_->nodes(type);
  return detail::make_nodes(state_->backend,
                            NodeSelection{nodes.type, nodes.index, {nodes.index.size()}});
}

Array<std::int64_t> Subgraph::node_counts(std::string_view type) const {
  return Array(std::vector(state_->nodes(type).counts));
}

Array<std::int64_t> Subgraph::hops(std::string_view type) const {
  const auto& nodes = state_->nodes(type);
  Buffer<std::int64_t> hops(nodes.index.size());
  std::int64_t* out = hops.data();
  for (std::int64_t hop = 0; const std::int64_t count : nodes.counts) {
    out = std::fill_n(out, count, hop++);
  }
  return hops.finish().to(state_->backend->device());
}

Array<std::int64_t> Subgraph::seed_index(std::string_view type) const {
  return state_->backend->widen(state_->nodes(type).seed_index);
}

std::optional<Array<std::int64_t>> Subgraph::batch(std::string_view type) const {
  const auto& batch = state_->nodes(type).batch;
  return batch ? std::optional(state_->backend->widen(*batch)) : std::nullopt;
}

Edges Subgraph::edges(std::string_view edge) const {
  const auto& edges = state_->edges(edge);
  return detail::make_edges(state_->backend, edges.relation, edges.positions,
                            Shape{edges.positions.size()});
}

Array<std::int64_t> Subgraph::edge_counts(std::string_view edge) const {
  return Array(std::vector(state_->edges(edge).counts));
}

Matrix<std::int64_t> Subgraph::edge_index(std::string_view edge) const {
  const auto& edges = state_->edges(edge);
  return {state_->backend->widen(edges.neighbors, edges.expanded), 2, edges.neighbors.size()};
}

Subgraph::Csr Subgraph::csr(std::string_view edge) const {
  const auto& edges = state_->edges(edge);
  const auto from = std::ranges::find(state_->sampled.nodes, edges.relation.from,
                                      &SampledSubgraph::NodeSet::type);
  return {state_->backend->row_offsets(edges.expanded, from->index.size()),
          state_->backend->widen(edges.neighbors)};
}

std::optional<Matrix<std::int64_t>> Subgraph::pairs() const {
  if (!state_->sampled.links) return std::nullopt;
  const auto& [values, rows, columns] = state_->sampled.links->pairs;
  return Matrix<std::int64_t>{values.to(state_->backend->device()), rows, columns};
}

std::optional<Array<float>> Subgraph::pair_labels() const {
  return state_->sampled.links
             ? std::optional(state_->sampled.links->labels.to(state_->backend->device()))
             : std::nullopt;
}

std::uint64_t Subgraph::seed() const { return state_->seed; }

}  // namespace hopyard
