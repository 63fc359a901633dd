#include "sampler/negative_view.h"

namespace hopyard {

PreparedNegatives::PreparedNegatives(const Graph& graph, const NegativePlan& plan,
                                     std::size_t seeds, MemoryLimit limit, const Placement& lasting,
                                     const Placement& passing) {
  limit.require(saturating_product(seeds, plan.k), sizeof(NodeIndex));
  if (plan.unique) limit.require(plan.k, 4 * sizeof(std::uint64_t));
  std::vector<NegativeView::Share> shares;
  for (const auto& [count, column, wanted] : plan.shares) {
    const NegativePool& pool = NegativePool::shared(graph, plan, column);
    groups_.push_back(column ? pool.groups_of(wanted.to_host()) : Array<RankRange>());
    shares.push_back({count, pool.view(lasting), passing(groups_.back())});
  }
  shares_ = Array(std::move(shares));
  view_ = {.times = plan.times ? plan.times->view(passing) : TimeLimit::View(),
           .avoided = plan.avoided.view(passing),
           .shares = passing(shares_),
           .share_count = shares_.size(),
           .k = plan.k,
           .key = plan.key,
           .unique = plan.unique,
           .weighted = plan.weight.has_value(),
           .within_one_type = plan.relation.from == plan.relation.to};
  if (plan.relation.edge_type == Relation::no_edges) return;
  const Direction direction = graph.direction(plan.relation);
  view_.rows = direction.rows().view(lasting);
  view_.index = NeighborIndex(direction, lasting);
  if (plan.times && direction.table.data().time_column) {
    view_.edge_times = row_times(direction, lasting);
  }
}

}  // namespace hopyard
