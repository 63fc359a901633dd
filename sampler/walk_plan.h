#pragma once

#include <hopyard/strategy.h>

#include <span>
#include <string>
#include <vector>

#include "sampler/rules/node2vec.h"
#include "sampler/weight_source.h"
#include "storage/model/memory_limit.h"

namespace hopyard {

/// A request for walks, with its names resolved and checked.
struct WalkPlan {
  std::uint32_t start_type = 0;
  std::vector<Relation> cycle;        ///< Step i follows cycle[i % cycle.size()].
  std::vector<WeightSource> weights;  ///< One for each of the cycle; empty for uniform steps.
  std::size_t length = 0;
  Node2vecBias bias;
  double restart = 0;
  std::uint64_t key = 0;

  /// As Hop::set_key.
  void set_key(std::uint64_t seed, std::size_t depth);
  /// The type of the nodes after so many steps.
  std::uint32_t type_after(std::size_t steps) const {
    return steps == 0 ? start_type : cycle[(steps - 1) % cycle.size()].to;
  }
  void require_room(std::size_t walkers, MemoryLimit limit) const {
    limit.require(saturating_product(std::max<std::size_t>(walkers, 1), length + 1),
                  sizeof(std::int64_t));
  }
};

/// As WalkOptions, with the seed settled.
struct WalkRules {
  double p = 1;
  double q = 1;
  double restart = 0;
  bool weighted = false;
  std::uint64_t seed = 0;
};

WalkPlan plan_walks(const Graph& graph, std::uint32_t type, std::span<const std::string> meta_path,
                    std::int64_t length, const WalkRules& rules);

}  // namespace hopyard
