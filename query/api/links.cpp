// The calls of Snapshot for link prediction.
#include "sampler/links.h"

#include "query/api/access.h"
#include "query/api/arguments.h"
#include "query/api/local_snapshot.h"
#include "storage/model/fail.h"

namespace hopyard {

Negatives LocalSnapshot::sample_negatives(const Nodes& seeds, std::string_view edge, std::int64_t k,
                                          const NegativeOptions& options) const {
  const Graph& graph = backend_->graph();
  const Relation relation = find_relation(schema(), edge);
  const NodeSelection start = detail::selection_in(*backend_, seeds);
  require_start(schema(), relation, start.type);
  const std::uint64_t seed = seed_or_fresh(options.seed);
  NegativePlan plan = plan_negatives(graph, relation, k, options.strategy, seed);
  backend_->limit().require(plan.k, sizeof(NodeIndex));
  plan.unique = options.unique;
  plan.times = detail::times_of(schema(), {&relation, 1}, options.before, options.inclusive, {},
                                seeds.size());
  if (options.like && options.match.empty()) fail(ErrorCode::argument, "like needs match");
  const Nodes& like = options.like ? *options.like : seeds;
  if (like.size() != seeds.size()) {
    fail(ErrorCode::argument, "like has {} nodes for {} seeds", like.size(), seeds.size());
  }
  if (!options.match.empty()) {
    plan.share_out(schema(), like.declaration(), options.match);
    for (std::size_t i = 0; i < options.match.size(); ++i) {
      plan.shares[i].wanted = like[options.match[i].first];
    }
  }
  return {detail::make_nodes(backend_, backend_->sample_negatives(start.index, plan)), seed};
}

Subgraph LocalSnapshot::sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                                     const EdgeNames& edges, std::span<const Fanouts> fanouts,
                                     std::int64_t negatives, const SampleOptions& options,
                                     const SubgraphOptions& layout) const {
  const HopRules rules = detail::rules_of(options);
  const Relation relation = find_relation(schema(), edge);
  auto [from, to] = detail::ends_in(*backend_, relation, src, dst).to_host();
  const Graph& graph = backend_->graph();
  LinkPlan plan{plan_subgraph(graph, std::array{from.type, to.type}, edges, fanouts, rules),
                plan_negatives(graph, relation, negatives, NegativeStrategy::uniform, rules.seed),
                layout};
  if (const auto limits = detail::limits_of(*backend_, plan.subgraph.hops, options, src.size())) {
    plan.limits = *limits;
  }
  if (plan.limits.times && has_time(schema(), relation)) {
    plan.negatives.times = detail::times_of(schema(), {&relation, 1}, options.before,
                                            options.inclusive, {}, src.size());
  }
  return detail::make_subgraph(
      backend_, hopyard::sample_links(*backend_, std::move(from), std::move(to), std::move(plan)),
      rules.seed);
}

}  // namespace hopyard
