#pragma once

#include <optional>
#include <vector>

#include "sampler/negative_pool.h"
#include "storage/graph/neighbor_index.h"
#include "storage/model/memory_limit.h"

namespace hopyard {

/// A NegativePlan and the indexes that it needs, as plain pointers.
struct NegativeView {
  struct Share {
    std::size_t count;
    PoolView pool;
    const RankRange* groups;  ///< For each seed; null for a free share.
  };

  RowView rows;
  NeighborIndex index;
  std::optional<ByPosition<std::int64_t>> edge_times;
  TimeLimit::View times;
  PairSet::View avoided;
  const Share* shares;
  std::size_t share_count;
  std::size_t k;
  std::uint64_t key;
  bool unique;
  bool weighted;
  bool within_one_type;
};

/// Builds the indexes, and holds what the view needs beyond the graph and the plan.
class PreparedNegatives {
 public:
  /// `lasting` places what the graph keeps, and `passing` what only this call has. Throws if the
  /// negatives of so many seeds are past the limit.
  PreparedNegatives(const Graph& graph, const NegativePlan& plan, std::size_t seeds,
                    MemoryLimit limit, const Placement& lasting = {},
                    const Placement& passing = {});

  const NegativeView& view() const { return view_; }

 private:
  std::vector<Array<RankRange>> groups_;
  Array<NegativeView::Share> shares_;
  NegativeView view_{};
};

}  // namespace hopyard
