// The hops of one call on a sharded graph.
#pragma once

#include "tools/rpc/shards/cluster.h"

namespace hopyard::rpc {

/// The edges that a hop drew for each node of its frontier.
struct Drawn {
  Drawn(const Round::Asked& asked, DataType id_type);

  /// Positions in `neighbors` and `edge_ids`.
  auto of(std::size_t node) const {
    const std::int64_t place = places[node];
    return place < 0 ? std::views::iota(0L, 0L)
                     : std::views::iota(starts[place], starts[place + 1]);
  }

  Column neighbors;
  Column edge_ids;
  Array<std::int64_t> places;
  Rows starts = {0};
};

class Hops {
 public:
  /// Refuses the options that cannot be right across shards. `first` is the call's first round.
  Hops(const Cluster& cluster, const EdgeNames& edges, SampleOptions options, std::size_t seeds,
       Round& first);

  std::uint64_t seed() const { return seed_; }
  /// The options for the same call without seeds on the blueprint, which checks it.
  SampleOptions for_blueprint() const;

  /// `roots` has the position among the seeds that each id descends from, and outlives the round.
  /// No two hops of a call have the same `number`.
  const Round::Asked& ask(Round& round, const std::string& edge, std::int64_t fanout,
                          std::size_t number, Column ids,
                          std::span<const std::int64_t> roots) const;

 private:
  const EdgeType& type_of(std::string_view edge) const;
  std::optional<std::string> condition_for(const std::string& edge) const;

  const Cluster& cluster_;
  SampleOptions options_;
  std::uint64_t seed_;
};

Subgraph sample_sharded_subgraph(const Cluster& cluster, std::span<const Nodes> seeds,
                                 const EdgeNames& edges, std::span<const Fanouts> fanouts,
                                 const SampleOptions& options, const SubgraphOptions& layout);
Layers sample_sharded_layers(const Cluster& cluster, const Nodes& seeds, const EdgeNames& meta_path,
                             const Fanouts& fanouts, const SampleOptions& options);
Aggregated aggregate_sharded(const Cluster& cluster, const Nodes& seeds, const EdgeNames& meta_path,
                             const Fanouts& fanouts, std::string_view column, Reduce reduce,
                             const SampleOptions& options);

}  // namespace hopyard::rpc
