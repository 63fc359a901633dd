#pragma once

#include <hopyard/strategy.h>

#include <optional>
#include <vector>

#include "sampler/pair_set.h"
#include "sampler/time_limit.h"
#include "sampler/weight_source.h"

namespace hopyard {

/// A request for negatives, with its names resolved and checked.
struct NegativePlan {
  /// Some of each seed's negatives, which agree with it on a column or are free.
  struct Share {
    std::size_t count = 0;
    std::optional<std::uint32_t> column;  ///< Of the relation's neighbours.
    Column wanted;                        ///< For each seed, the value to agree with.
  };

  Relation relation;
  std::size_t k = 0;
  std::vector<Share> shares;  ///< Their counts add up to k.
  std::optional<WeightSource> weight;
  bool unique = false;
  std::optional<TimeLimit> times;  ///< Without a start.
  PairSet avoided;                 ///< For a seed, nodes that count as its neighbours too.
  std::uint64_t key = 0;

  /// As Hop::set_key.
  void set_key(std::uint64_t seed, std::size_t depth, std::uint64_t first = 0);
  /// Gives each column its share, in order, and leaves the rest free. The wanted values are for the
  /// caller to fill in, from nodes of the type `like`.
  void share_out(const Schema& schema, const ElementType& like,
                 std::span<const std::pair<std::string, double>> match);
};

NegativePlan plan_negatives(const Graph& graph, Relation relation, std::int64_t k,
                            NegativeStrategy strategy, std::uint64_t seed);

}  // namespace hopyard
