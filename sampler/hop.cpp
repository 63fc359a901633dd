#include "sampler/hop.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <random>

#include "sampler/rules/random.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

std::uint64_t entropy() {
  std::random_device device;
  return std::uint64_t{device()} << 32 | device();
}

void require_depth(std::size_t depth) {
  if (depth > max_hops) fail(ErrorCode::limit, "{} hops are past the limit of {}", depth, max_hops);
}

void require_loop(const Schema& schema, Relation relation, std::size_t depth) {
  if (depth > 1 && relation.from != relation.to) {
    fail(ErrorCode::argument, "{} leads from {} to {}, so it cannot serve more than one hop",
         in_quotes(relation_name(schema, relation)), in_quotes(schema.nodes[relation.from].name),
         in_quotes(schema.nodes[relation.to].name));
  }
}

void require_consistent(const Draw& draw) {
  const auto is = [&](Strategy a, Strategy b) { return draw.strategy == a || draw.strategy == b; };
  if (draw.replace && !is(Strategy::uniform, Strategy::weighted)) {
    fail(ErrorCode::argument, "replace goes only with the strategies uniform and weighted");
  }
  if (draw.weight && !is(Strategy::weighted, Strategy::topk)) {
    fail(ErrorCode::argument, "weight goes only with the strategies weighted and topk");
  }
}

}  // namespace

std::uint64_t seed_or_fresh(std::optional<std::uint64_t> seed) {
  if (seed) return *seed;
  static std::atomic<std::uint64_t> counter = [] {
    pthread_atfork(nullptr, nullptr, [] { counter = entropy(); });
    return entropy();
  }();
  return mix(counter++) >> 1;  // 63 bits, so that it survives being kept as an INT.
}

Hop plan_hop(const Graph& graph, Relation relation, std::size_t depth, std::int64_t fanout,
             const HopRules& rules) {
  const auto& [strategy, replace, weight] = rules.draw;
  require_depth(depth + 1);
  if (fanout < all_neighbors) {
    fail(ErrorCode::argument, "a fanout is a count, or -1 for every neighbour, not {}", fanout);
  }
  require_consistent(rules.draw);
  Hop hop{.relation = relation};
  if (strategy == Strategy::weighted || strategy == Strategy::topk) {
    hop.weight = find_weight(graph, relation, weight,
                             strategy == Strategy::topk ? WeightUse::ranking : WeightUse::drawing);
  }
  const EdgeType& type = graph.schema.edges[relation.edge_type];
  if (strategy == Strategy::latest && !type.find(Role::time)) {
    fail(ErrorCode::schema, "latest needs a TIME column, and {} has none", in_quotes(type.name));
  }
  if (fanout == all_neighbors || strategy == Strategy::full) {
    // Even then, a weighted hop leaves out what weighs nothing.
    if (strategy == Strategy::weighted) hop.strategy = strategy;
    return hop;
  }
  hop.fanout = fanout;
  hop.strategy = strategy;
  hop.replace = replace;
  hop.set_key(rules.seed, depth);
  return hop;
}

void Hop::set_key(std::uint64_t seed, std::size_t depth, std::uint64_t first) {
  // Under LABOR a neighbour has one number, whichever relation leads to it.
  key = strategy == Strategy::labor
            ? hop_key(purpose_key(seed, Purpose::labor), depth, relation.to, false)
            : key_from(hop_key(seed, depth, relation.edge_type, relation.reverse), first);
}

std::vector<Relation> relations_of(std::span<const Hop> hops) {
  std::vector<Relation> relations;
  for (const Hop& hop : hops) {
    if (std::ranges::count(relations, hop.relation) == 0) relations.push_back(hop.relation);
  }
  return relations;
}

void require_start(const Schema& schema, Relation relation, std::uint32_t type) {
  if (relation.from == type) return;
  const Relation back{relation.edge_type, !relation.reverse};
  fail(ErrorCode::schema, "{} starts at {} nodes, but these are {} nodes{}",
       in_quotes(relation_name(schema, relation)), in_quotes(schema.nodes[relation.from].name),
       in_quotes(schema.nodes[type].name),
       relation.to == type ? "; did you mean " + in_quotes(relation_name(schema, back)) + "?" : "");
}

std::vector<Relation> join_path(const Schema& schema, std::uint32_t type,
                                std::span<const std::string> meta_path, std::size_t count) {
  std::vector<Relation> relations;
  relations.reserve(count);
  while (relations.size() < count) {
    const Relation relation = find_relation(schema, meta_path[relations.size() % meta_path.size()]);
    require_start(schema, relation, type);
    if (meta_path.size() == 1) require_loop(schema, relation, count);
    relations.push_back(relation);
    type = relation.to;
  }
  return relations;
}

std::vector<Hop> plan_path(const Graph& graph, std::uint32_t type,
                           std::span<const std::string> meta_path,
                           std::span<const std::int64_t> fanouts, const HopRules& rules) {
  if (fanouts.empty() || (meta_path.size() != 1 && meta_path.size() != fanouts.size())) {
    fail(ErrorCode::argument,
         "the meta-path has {} edges but there are {} fanouts; give one for each", meta_path.size(),
         fanouts.size());
  }
  require_depth(fanouts.size());
  std::vector<Hop> hops;
  hops.reserve(fanouts.size());
  for (const Relation& relation : join_path(graph.schema, type, meta_path, fanouts.size())) {
    hops.push_back(plan_hop(graph, relation, hops.size(), fanouts[hops.size()], rules));
  }
  return hops;
}

SubgraphPlan plan_subgraph(const Graph& graph, std::span<const std::uint32_t> seed_types,
                           std::span<const std::string> edges,
                           std::span<const std::vector<std::int64_t>> fanouts,
                           const HopRules& rules) {
  if (edges.empty()) fail(ErrorCode::argument, "a subgraph needs at least one edge type");
  if (fanouts.size() != 1 && fanouts.size() != edges.size()) {
    fail(ErrorCode::argument, "there are {} edge types but {} lists of fanouts", edges.size(),
         fanouts.size());
  }
  SubgraphPlan plan{.depth = fanouts[0].size()};
  require_depth(plan.depth);
  std::vector<std::pair<Relation, const std::vector<std::int64_t>*>> relations;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Relation relation = find_relation(graph.schema, edges[i]);
    const auto& own = fanouts[i % fanouts.size()];
    if (own.size() != plan.depth) {
      fail(ErrorCode::argument, "{} has {} fanouts but {} has {}; give each one per hop",
           in_quotes(edges[i]), own.size(), in_quotes(edges[0]), plan.depth);
    }
    const auto earlier = std::ranges::find(relations, relation, [](auto& r) { return r.first; });
    if (earlier == relations.end()) {
      relations.emplace_back(relation, &own);
      plan.relations.push_back(relation);
      plan.names.push_back(edges[i]);
    } else if (*earlier->second != own) {
      fail(ErrorCode::argument, "{} is given twice, with different fanouts", in_quotes(edges[i]));
    }
  }
  const auto starts_at_seeds = [&](const auto& r) {
    return std::ranges::find(seed_types, r.first.from) != seed_types.end();
  };
  if (!seed_types.empty() && std::ranges::none_of(relations, starts_at_seeds)) {
    require_start(graph.schema, relations[0].first, seed_types[0]);
  }
  if (relations.size() == 1) require_loop(graph.schema, relations[0].first, plan.depth);
  plan.hops.reserve(plan.depth * relations.size());
  for (std::size_t depth = 0; depth < plan.depth; ++depth) {
    for (const auto& [relation, own] : relations) {
      plan.hops.push_back(plan_hop(graph, relation, depth, (*own)[depth], rules));
    }
  }
  return plan;
}

}  // namespace hopyard
