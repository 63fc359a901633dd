// A snapshot of the embedded database. Its calls are in lookup.cpp, sampling.cpp, links.cpp,
// walks.cpp, query.cpp and handle.cpp.
#pragma once

#include <hopyard/engine.h>

#include "query/api/caller.h"
#include "query/api/selected.h"

namespace hopyard {

class LocalSnapshot final : public detail::SnapshotEngine {
 public:
  LocalSnapshot(detail::SharedBackend backend, Caller caller)
      : backend_(std::move(backend)), caller_(caller) {}

  const Graph& graph() const { return backend_->graph(); }

  std::uint64_t version() const override { return graph().version; }
  const Schema& schema() const override { return graph().schema; }
  const Device* device() const override { return backend_->device(); }
  std::string handle() const override;
  Snapshot view(const ViewOptions& options) const override;

  std::size_t num_nodes(std::string_view type) const override;
  std::size_t num_edges(std::string_view type) const override;
  std::size_t index_size(std::string_view type) const override;
  Array<std::int64_t> degrees(const Nodes& nodes, std::string_view edge) const override;

  Nodes get_nodes(std::string_view type) const override;
  Nodes get_nodes(std::string_view type, const Column& ids, Missing missing,
                  const Shape& shape) const override;
  Nodes get_nodes(const Nodes& nodes, Missing missing) const override;
  Nodes as_seeds(std::string_view type, const Column& ids, Missing missing,
                 const Shape& shape) const override {
    return get_nodes(type, ids, missing, shape);
  }
  Nodes as_seeds(const Nodes& nodes, Missing missing) const override {
    return get_nodes(nodes, missing);
  }
  Nodes get_nodes_at(std::string_view type, std::span<const std::int64_t> index, Missing missing,
                     const Shape& shape) const override;
  Edges get_edges(std::string_view type) const override;
  Edges get_edges(std::string_view type, std::span<const std::int64_t> edge_ids, Missing missing,
                  const Shape& shape) const override;
  Edges find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const override;

  Layers sample_layers(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       const SampleOptions& options) const override;
  Aggregated aggregate(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       std::string_view column, Reduce reduce,
                       const SampleOptions& options) const override;
  Subgraph sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                           std::span<const Fanouts> fanouts, const SampleOptions& options,
                           const SubgraphOptions& layout) const override;
  Subgraph induced_subgraph(std::span<const Nodes> nodes, const EdgeNames& edges) const override;
  Negatives sample_negatives(const Nodes& seeds, std::string_view edge, std::int64_t k,
                             const NegativeOptions& options) const override;
  Subgraph sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                        const EdgeNames& edges, std::span<const Fanouts> fanouts,
                        std::int64_t negatives, const SampleOptions& options,
                        const SubgraphOptions& layout) const override;
  Walks random_walk(const Nodes& seeds, const EdgeNames& meta_path, std::int64_t length,
                    const WalkOptions& options) const override;

  Result query(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
               const Interrupt& interrupt) const override;
  Query prepare(std::string_view text) const override;
  Completions complete(std::string_view text) const override;

 private:
  detail::SharedBackend backend_;
  Caller caller_;
};

inline Snapshot make_snapshot(detail::SharedBackend backend, Caller caller) {
  return Snapshot(std::make_shared<const LocalSnapshot>(std::move(backend), caller));
}

}  // namespace hopyard
