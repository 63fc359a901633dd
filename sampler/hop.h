// Sampling requests with their names resolved and checked. Every interface plans through these
// functions, which is why they all give one answer for one seed.
#pragma once

#include <hopyard/strategy.h>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sampler/limits.h"
#include "sampler/weight_source.h"
#include "storage/graph/graph.h"

namespace hopyard {

inline constexpr std::size_t max_hops = 1000;

/// How many edges a hop draws from a row.
struct Quota {
  std::uint64_t fanout;  ///< all_neighbors becomes the greatest.
  bool replace;

  HOPYARD_PORTABLE std::uint64_t most_from(std::uint64_t candidates) const {
    return (replace && candidates != 0) || fanout < candidates ? fanout : candidates;
  }
};

struct Hop {
  Relation relation;
  std::int64_t fanout = all_neighbors;
  Strategy strategy = Strategy::full;
  bool replace = false;
  WeightSource weight;                   ///< For weighted and topk.
  std::uint64_t key = 0;                 ///< Of the hop's random numbers.
  std::shared_ptr<const Limits> limits;  ///< Null without any.

  /// Makes it the hop at `depth` of a call with this seed, from the place `first` of its frontier.
  void set_key(std::uint64_t seed, std::size_t depth, std::uint64_t first = 0);
  /// The most edges that a row with so many candidates gives.
  std::uint64_t most_from(std::uint64_t candidates) const { return quota().most_from(candidates); }
  Quota quota() const { return {static_cast<std::uint64_t>(fanout), replace}; }
  bool limited_per_seed() const { return limits && limits->per_seed(); }
};

/// What the hops of one call share.
struct HopRules {
  Draw draw;
  std::uint64_t seed = 0;
};

/// The seed that was given, or a fresh one that no other thread or process will draw.
std::uint64_t seed_or_fresh(std::optional<std::uint64_t> seed);

/// The hop at `depth`, counted from 0.
Hop plan_hop(const Graph& graph, Relation relation, std::size_t depth, std::int64_t fanout,
             const HopRules& rules);

/// The distinct ones.
std::vector<Relation> relations_of(std::span<const Hop> hops);

/// Throws unless the relation can be followed from nodes of `type`.
void require_start(const Schema& schema, Relation relation, std::uint32_t type);

/// The relations of `count` hops along a meta-path from nodes of `type`. The path starts again
/// where it runs out. Throws where the types do not join.
std::vector<Relation> join_path(const Schema& schema, std::uint32_t type,
                                std::span<const std::string> meta_path, std::size_t count);

/// The hops of a meta-path from nodes of `type`.
std::vector<Hop> plan_path(const Graph& graph, std::uint32_t type,
                           std::span<const std::string> meta_path,
                           std::span<const std::int64_t> fanouts, const HopRules& rules);

struct SubgraphPlan {
  std::vector<Relation> relations;  ///< Distinct.
  std::vector<std::string> names;   ///< Of the relations, as they were asked for.
  std::size_t depth = 0;
  std::vector<Hop> hops;  ///< For each depth, one per relation.
  bool disjoint = false;
  std::size_t max_nodes = SIZE_MAX;

  /// Sets those two, and gives every hop the limits, which may be null.
  void arrange(bool keep_seeds_apart, std::optional<std::size_t> most_nodes,
               const std::shared_ptr<const Limits>& limits) {
    disjoint = keep_seeds_apart || (limits && limits->per_seed());
    max_nodes = most_nodes.value_or(SIZE_MAX);
    for (Hop& hop : hops) hop.limits = limits;
  }
};

/// `fanouts` has one list for all the edges, or one for each.
SubgraphPlan plan_subgraph(const Graph& graph, std::span<const std::uint32_t> seed_types,
                           std::span<const std::string> edges,
                           std::span<const std::vector<std::int64_t>> fanouts,
                           const HopRules& rules);

}  // namespace hopyard
