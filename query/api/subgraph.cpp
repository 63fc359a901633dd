#include <hopyard/assembly.h>
#include <hopyard/subgraph.h>

#include "query/api/access.h"
#include "query/api/fetched.h"
#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard {

struct detail::SubgraphState {
  SharedBackend backend;
  SampledSubgraph sampled;
  std::uint64_t seed;
  // For a graph that is elsewhere: one for each set of `sampled`, which then has no positions.
  std::vector<Nodes> fetched_nodes;
  std::vector<Edges> fetched_edges;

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

Subgraph detail::Assembler::subgraph(SubgraphParts parts) const {
  auto state = std::make_shared<SubgraphState>(backend_, SampledSubgraph(), parts.seed);
  const auto counts_of = [](const Array<std::int64_t>& counts, std::size_t size) {
    require_fit(all_below(std::span(counts.as<std::uint64_t>()), size + 1) &&
                std::ranges::fold_left(counts, 0UZ, std::plus()) == size);
    return std::ranges::to<std::vector>(counts);
  };
  for (const auto& [nodes, counts, seed_index, batch] : parts.nodes) {
    state->sampled.nodes.push_back(
        {Access::state(nodes).node_type, Buffer<NodeIndex>(nodes.size(), no_node).finish(),
         counts_of(counts, nodes.size()), narrow(seed_index), batch.transform(narrow)});
    state->fetched_nodes.push_back(nodes);
  }
  for (auto& [name, edge_ids, attributes, counts, edge_index] : parts.edges) {
    const Relation relation = find_relation(schema(), name);
    const std::size_t size = edge_ids.size();
    require_fit(edge_index.size() == 2 * size);
    const auto end = [&](std::uint32_t type, std::size_t row) {
      const auto& set = state->nodes(schema().nodes[type].name);
      const Array<std::int64_t> slots = edge_index.slice(row * size, size);
      require_fit(all_below(std::span(slots.as<std::uint64_t>()), set.index.size()) &&
                  (row == 0 || std::ranges::is_sorted(slots)));
      return pick_nodes(state->fetched_nodes[&set - state->sampled.nodes.data()], slots, {size});
    };
    state->fetched_edges.push_back(
        edges(name, edge_ids, end(relation.from, 1), end(relation.to, 0), std::move(attributes)));
    state->sampled.edges.push_back({name,
                                    relation,
                                    {},
                                    narrow(edge_index.slice(0, size)),
                                    narrow(edge_index.slice(size, size)),
                                    counts_of(counts, size)});
  }
  if (parts.pairs) {
    require_fit(parts.pairs->size() == 2 * parts.pair_labels.size());
    state->sampled.links = {{*parts.pairs, 2, parts.pair_labels.size()}, parts.pair_labels};
  }
  return Access::make<Subgraph>(std::move(state));
}

std::vector<std::string> Subgraph::node_types() const {
  return state_->names(state_->sampled.nodes);
}

std::vector<std::string> Subgraph::edge_types() const {
  return state_->names(state_->sampled.edges);
}

Nodes Subgraph::nodes(std::string_view type) const {
  const auto& nodes = state_->nodes(type);
  if (!state_->fetched_nodes.empty()) {
    return state_->fetched_nodes[&nodes - state_->sampled.nodes.data()];
  }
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
  if (!state_->fetched_edges.empty()) {
    return state_->fetched_edges[&edges - state_->sampled.edges.data()];
  }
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
