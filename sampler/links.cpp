#include "sampler/links.h"

#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

// The seeds of a link batch are the sources, the destinations, and each pair's negatives in turn.
struct LinkSeeds {
  std::size_t pairs;
  std::size_t negatives;  // For each pair.

  std::size_t size() const { return pairs * (2 + negatives); }
  std::size_t pair_of(std::size_t seed) const {
    return seed < 2 * pairs ? seed % pairs : (seed - 2 * pairs) / negatives;
  }
};

// A pair with padding at either end becomes padding at both.
void pad_together(Array<NodeIndex>& a, Array<NodeIndex>& b) {
  const auto keep = [](const Array<NodeIndex>& own, const Array<NodeIndex>& other) {
    return tabulate<NodeIndex>(
        own.size(), [&](std::size_t i) { return other[i] == no_node ? no_node : own[i]; });
  };
  std::tie(a, b) = std::pair(keep(a, b), keep(b, a));
}

// A positive is no negative, even where the snapshot or the cut-off hides its edge.
PairSet positives(const NodeSelection& from, const NodeSelection& to, bool undirected) {
  std::vector<PairSet::Pair> pairs;
  for (std::size_t i = 0; i < from.index.size(); ++i) {
    pairs.push_back({from.index[i], to.index[i]});
    if (undirected) pairs.push_back({to.index[i], from.index[i]});
  }
  return PairSet(std::move(pairs));
}

LabeledPairs label_pairs(const SampledSubgraph& sampled, Relation relation, LinkSeeds seeds) {
  const auto seed_index = [&](std::uint32_t type) {
    return std::ranges::find(sampled.nodes, type, &SampledSubgraph::NodeSet::type)
        ->seed_index.to_host();
  };
  const Array<LocalIndex> sources = seed_index(relation.from);
  const Array<LocalIndex> all = seed_index(relation.to);
  const std::size_t most = seeds.size() - seeds.pairs;
  const Array<LocalIndex> targets = all.slice(all.size() - most, most);
  const std::size_t count = most - std::ranges::count(targets, no_node);
  Buffer<std::int64_t> ends(2 * count);
  Buffer<float> labels(count);
  for (std::size_t i = 0, at = 0; i < most; ++i) {
    if (targets[i] == no_node) continue;
    ends[at] = sources[seeds.pair_of(seeds.pairs + i)];
    ends[count + at] = targets[i];
    labels[at++] = i < seeds.pairs ? 1 : 0;
  }
  return {{ends.finish(), 2, count}, labels.finish()};
}

}  // namespace

SampledSubgraph sample_links(const Backend& backend, NodeSelection from, NodeSelection to,
                             LinkPlan plan) {
  const Relation relation = plan.negatives.relation;
  const LinkSeeds seeds{from.index.size(), plan.negatives.k};
  backend.limit().require(saturating_product(seeds.pairs, seeds.negatives + 2), 64);
  // However many of them turn out to be distinct, so that the call cannot fail by chance.
  if (plan.layout.max_nodes && *plan.layout.max_nodes < seeds.size()) {
    fail(ErrorCode::argument, "max_nodes is {}, fewer than the {} ends and negatives of the pairs",
         *plan.layout.max_nodes, seeds.size());
  }
  pad_together(from.index, to.index);
  Limits& limits = plan.limits;
  limits.excluded.push_back(excluded_pairs(relation, from.index, to.index));
  if (limits.per_seed()) {
    limits.times->ranges = tabulate<TimeRange>(
        seeds.size(), [&](std::size_t i) { return limits.times->ranges[seeds.pair_of(i)]; });
  }
  plan.subgraph.arrange(plan.layout.disjoint, plan.layout.max_nodes,
                        std::make_shared<const Limits>(std::move(limits)));
  plan.negatives.avoided =
      positives(from, to, backend.graph().schema.edges[relation.edge_type].undirected);

  const std::array start = {from, to, backend.sample_negatives(from.index, plan.negatives)};
  SampledSubgraph sampled = backend.sample_subgraph(start, plan.subgraph);
  for (SampledSubgraph::NodeSet& nodes : sampled.nodes) {
    if (!nodes.batch) continue;
    const Array<Owner> seed_of = nodes.batch->to_host();
    nodes.batch =
        tabulate<Owner>(seed_of.size(), [&](std::size_t i) { return seeds.pair_of(seed_of[i]); });
  }
  sampled.links = label_pairs(sampled, relation, seeds);
  return sampled;
}

}  // namespace hopyard
