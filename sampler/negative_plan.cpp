#include "sampler/negative_plan.h"

#include <cmath>

#include "sampler/rules/random.h"
#include "storage/model/fail.h"

namespace hopyard {

void NegativePlan::set_key(std::uint64_t seed, std::size_t depth, std::uint64_t first) {
  key = key_from(
      hop_key(purpose_key(seed, Purpose::negatives), depth, relation.edge_type, relation.reverse),
      first);
}

// Rounds the running total, so that the counts add up to k whatever the shares are.
void NegativePlan::share_out(const Schema& schema, const ElementType& like,
                             std::span<const std::pair<std::string, double>> match) {
  const NodeType& type = schema.nodes[relation.to];
  shares.clear();
  double total = 0;
  std::size_t given = 0;
  for (const auto& [name, share] : match) {
    total += share;
    if (!(share >= 0 && total <= 1 + 1e-9)) {
      fail(ErrorCode::argument,
           "the shares of match must not be negative, nor add up to more than 1");
    }
    const auto column = static_cast<std::uint32_t>(type.column(name));
    const DataType wanted = like.columns[like.column(name)].type;
    if (wanted != type.columns[column].type || wanted.is_vector()) {
      fail(ErrorCode::schema,
           "match needs single values of one type, but {} is {} in {} and {} in {}",
           in_quotes(name), type.columns[column].type.name(), in_quotes(type.name), wanted.name(),
           in_quotes(like.name));
    }
    const auto reached =
        static_cast<std::size_t>(std::round(std::min(total, 1.0) * static_cast<double>(k)));
    shares.push_back({reached - std::exchange(given, reached), column});
  }
  shares.push_back({k - given});
}

NegativePlan plan_negatives(const Graph& graph, Relation relation, std::int64_t k,
                            NegativeStrategy strategy, std::uint64_t seed) {
  if (k < 0) fail(ErrorCode::argument, "the number of negatives cannot be {}", k);
  const auto count = static_cast<std::size_t>(k);
  NegativePlan plan{.relation = relation, .k = count, .shares = {{count}}};
  plan.set_key(seed, 0);
  if (strategy == NegativeStrategy::in_degree) {
    if (relation.edge_type == Relation::no_edges) {
      fail(ErrorCode::argument, "in_degree needs an edge type to count along");
    }
    plan.weight = {WeightSource::Of::in_degree};
  }
  if (strategy == NegativeStrategy::node_weight)
    plan.weight = find_neighbor_weight(graph, relation);
  return plan;
}

}  // namespace hopyard
