#pragma once

#include <hopyard/elements.h>
#include <hopyard/layers.h>
#include <hopyard/query.h>
#include <hopyard/result.h>
#include <hopyard/sampling.h>
#include <hopyard/schema.h>
#include <hopyard/subgraph.h>
#include <hopyard/walks.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hopyard {

namespace detail {
class SnapshotEngine;
}

/// Edge names: "buy" goes from source to destination, "~buy" back.
using EdgeNames = std::vector<std::string>;
/// How many edges each hop draws for a node, or all_neighbors.
using Fanouts = std::vector<std::int64_t>;

/// Nodes that were drawn, and the seed that replays them.
struct Negatives : Nodes {
  std::uint64_t seed;
};

/// A row for each seed node, and the seed that replays them.
struct Aggregated : Matrix<float> {
  std::uint64_t seed;
};

/// One immutable version of a database, valid through later commits, close() and, on the CPU,
/// fork(). Cheap to copy, and safe on any number of threads.
class Snapshot {
 public:
  explicit Snapshot(std::shared_ptr<const detail::SnapshotEngine> engine)
      : engine_(std::move(engine)) {}

  /// The number of commits that it holds.
  std::uint64_t version() const;
  const Schema& schema() const;
  /// Where its calls run, and where the arrays that they give are. Null for the CPU.
  const Device* device() const;

  /// A short text for open_snapshot. Throws for a view: send its snapshot's, and view that again.
  std::string handle() const;

  /// The same version without some edges, which then exist for no call on it. Costs a pass over the
  /// edges, and a copy of the rows that are then sampled.
  Snapshot view(const ViewOptions& options) const;

  std::size_t num_nodes(std::string_view type) const;
  std::size_t num_edges(std::string_view type) const;
  /// One more than the greatest Nodes::index: the size of an embedding table.
  std::size_t index_size(std::string_view type) const;
  /// The node types that an edge name leads from and to.
  const std::string& start_type(std::string_view edge) const;
  const std::string& end_type(std::string_view edge) const;
  /// How many edges each node has along the edge name; 0 for padding.
  Array<std::int64_t> degrees(const Nodes& nodes, std::string_view edge) const;

  /// Every node of the type, in order of index.
  Nodes get_nodes(std::string_view type) const;
  /// The nodes with these ids, flat or in the given shape. Null and -1 are padding.
  Nodes get_nodes(std::string_view type, const Column& ids, Missing missing = Missing::error,
                  const std::optional<Shape>& shape = {}) const;
  /// The nodes of another version or database, found here by their ids.
  Nodes get_nodes(const Nodes& nodes, Missing missing = Missing::error) const;
  /// As get_nodes, for nodes that are only passed to this snapshot's calls. A server then looks
  /// them up within that call, which saves a round trip.
  Nodes as_seeds(std::string_view type, const Column& ids, Missing missing = Missing::error,
                 const std::optional<Shape>& shape = {}) const;
  Nodes as_seeds(const Nodes& nodes, Missing missing = Missing::error) const;
  /// By Nodes::index.
  Nodes get_nodes_at(std::string_view type, std::span<const std::int64_t> index,
                     Missing missing = Missing::error,
                     const std::optional<Shape>& shape = {}) const;
  Nodes get_nodes_at(std::string_view type, const Array<std::int64_t>& index,
                     Missing missing = Missing::error,
                     const std::optional<Shape>& shape = {}) const;
  /// Every edge of the type, in order of edge_id.
  Edges get_edges(std::string_view type) const;
  Edges get_edges(std::string_view type, std::span<const std::int64_t> edge_ids,
                  Missing missing = Missing::error, const std::optional<Shape>& shape = {}) const;
  Edges get_edges(std::string_view type, const Array<std::int64_t>& edge_ids,
                  Missing missing = Missing::error, const std::optional<Shape>& shape = {}) const;
  /// The edge from each of `src` to its `dst`, in the shape of `src`: the earliest of parallel
  /// ones, and padding where there is none.
  Edges find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const;

  /// Follows the meta-path from each seed. One name serves every hop, if its ends are of one type.
  Layers sample_layers(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       const SampleOptions& options = {}) const;
  /// What reducing `column` over each seed's share of the last layer would give, in one pass.
  Aggregated aggregate(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       std::string_view column, Reduce reduce,
                       const SampleOptions& options = {}) const;

  /// At each hop, expands the nodes that the hop before added, along every one of `edges` that
  /// starts at their type.
  Subgraph sample_subgraph(const Nodes& seeds, const EdgeNames& edges, const Fanouts& fanouts,
                           const SampleOptions& options = {},
                           const SubgraphOptions& layout = {}) const;
  /// The same from seeds of several types, with fanouts[i] for edges[i].
  Subgraph sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                           std::span<const Fanouts> fanouts, const SampleOptions& options = {},
                           const SubgraphOptions& layout = {}) const;
  /// The nodes, and as one hop every one of `edges` between them.
  Subgraph induced_subgraph(const Nodes& nodes, const EdgeNames& edges) const;
  Subgraph induced_subgraph(std::span<const Nodes> nodes, const EdgeNames& edges) const;

  /// For each seed, k nodes of the edge's end type that are neither the seed nor its neighbours.
  /// Padding follows when there are too few.
  Negatives sample_negatives(const Nodes& seeds, std::string_view edge, std::int64_t k,
                             const NegativeOptions& options = {}) const;
  /// A subgraph whose seeds are `src`, `dst`, and so many uniform negatives for each of `src`. The
  /// pairs are excluded from it, as Pairs of `edge`. Cut-offs per seed are given per pair.
  Subgraph sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                        const EdgeNames& edges, const Fanouts& fanouts, std::int64_t negatives = 1,
                        const SampleOptions& options = {},
                        const SubgraphOptions& layout = {}) const;
  Subgraph sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                        const EdgeNames& edges, std::span<const Fanouts> fanouts,
                        std::int64_t negatives = 1, const SampleOptions& options = {},
                        const SubgraphOptions& layout = {}) const;

  /// A walk of `length` steps from each seed, round and round the meta-path.
  Walks random_walk(const Nodes& seeds, const EdgeNames& meta_path, std::int64_t length,
                    const WalkOptions& options = {}) const;

  /// Runs statements that only read, and returns the last one's answer.
  Result query(std::string_view text, const Params& params = {},
               std::optional<std::uint64_t> seed = {}, const Interrupt& interrupt = {}) const;
  /// Takes one chain. Throws what can be known to be wrong without its parameters.
  Query prepare(std::string_view text) const;
  /// For statements that are typed up to a cursor.
  Completions complete(std::string_view text) const;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::SnapshotEngine> engine_;
};

/// Runs `work`, in which this thread's samples, views, compactions and backups end at the interrupt
/// as a query does.
void interruptibly(const Interrupt& interrupt, const std::function<void()>& work);

}  // namespace hopyard
