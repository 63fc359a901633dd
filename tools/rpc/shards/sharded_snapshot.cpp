#include "tools/rpc/shards/hops.h"

namespace hopyard::rpc {
namespace {

class ShardedSnapshot final : public detail::SnapshotEngine {
 public:
  explicit ShardedSnapshot(detail::ShardedGraph graph)
      : cluster_(std::make_shared<const Cluster>(std::move(graph))) {}

  std::uint64_t version() const override { return 1; }
  const Schema& schema() const override { return cluster_->assembler.schema(); }

  std::size_t num_nodes(std::string_view type) const override {
    return cluster_->graph.counts.at(schema().nodes[schema().node_type(type)].name);
  }
  std::size_t num_edges(std::string_view type) const override {
    return cluster_->graph.counts.at(cluster_->graph.blueprint.get_edges(type).declaration().name);
  }

  Array<std::int64_t> degrees(const Nodes& nodes, std::string_view edge) const override {
    const Snapshot& blueprint = cluster_->graph.blueprint;
    blueprint.degrees(blueprint.get_nodes(nodes.type()), edge);
    Round round(cluster_->graph);
    const auto& asked = round.ask(nodes.type(), cluster_->checked_ids(nodes, round), edge,
                                  [](auto question, auto&&...) { question.setDegrees(); });
    round.finish();
    return asked.in_order({}).values<std::int64_t>();
  }

  Nodes get_nodes(std::string_view type) const override {
    detail::require_memory(num_nodes(type), sizeof(std::int64_t));
    Round round(cluster_->graph);
    auto& asked = round.ask(type, {}, {}, [](auto question, auto&&...) { question.setOwned(); });
    asked.is_for_all = true;
    round.finish();
    const Column ids = asked.joined(0, cluster_->id_type(type));
    return cluster_->nodes(type, {ids.size()}, ids);
  }
  Nodes get_nodes(std::string_view type, const Column& ids, Missing missing,
                  const Shape& shape) const override {
    Round round(cluster_->graph);
    Column checked = cluster_->checked_ids(type, ids.to_host(), missing, round);
    round.finish();
    return cluster_->nodes(type, shape, std::move(checked));
  }
  Nodes as_seeds(std::string_view type, const Column& ids, Missing missing,
                 const Shape& shape) const override {
    return cluster_->assembler.unchecked(type, shape, ids, missing);
  }

  Layers sample_layers(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       const SampleOptions& options) const override {
    return sample_sharded_layers(*cluster_, seeds, meta_path, fanouts, options);
  }
  Aggregated aggregate(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       std::string_view column, Reduce reduce,
                       const SampleOptions& options) const override {
    return aggregate_sharded(*cluster_, seeds, meta_path, fanouts, column, reduce, options);
  }
  Subgraph sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                           std::span<const Fanouts> fanouts, const SampleOptions& options,
                           const SubgraphOptions& layout) const override {
    return sample_sharded_subgraph(*cluster_, seeds, edges, fanouts, options, layout);
  }

  // NOLINTBEGIN(readability-named-parameter)
  std::string handle() const override {
    refuse_across_shards("pickled snapshots; pass the ShardedGraph itself");
  }
  Snapshot view(const ViewOptions&) const override { refuse_across_shards("views"); }
  std::size_t index_size(std::string_view) const override { refuse_across_shards(no_index); }
  Nodes get_nodes_at(std::string_view, std::span<const std::int64_t>, Missing,
                     const Shape&) const override {
    refuse_across_shards(no_index);
  }
  Edges get_edges(std::string_view) const override { refuse_across_shards("get_edges"); }
  Edges get_edges(std::string_view, std::span<const std::int64_t>, Missing,
                  const Shape&) const override {
    refuse_across_shards("get_edges");
  }
  Edges find_edges(std::string_view, const Nodes&, const Nodes&) const override {
    refuse_across_shards("find_edges");
  }
  Subgraph induced_subgraph(std::span<const Nodes>, const EdgeNames&) const override {
    refuse_across_shards("induced subgraphs");
  }
  Negatives sample_negatives(const Nodes&, std::string_view, std::int64_t,
                             const NegativeOptions&) const override {
    refuse_across_shards("negatives");
  }
  Subgraph sample_links(std::string_view, const Nodes&, const Nodes&, const EdgeNames&,
                        std::span<const Fanouts>, std::int64_t, const SampleOptions&,
                        const SubgraphOptions&) const override {
    refuse_across_shards("sample_links");
  }
  Walks random_walk(const Nodes&, const EdgeNames&, std::int64_t,
                    const WalkOptions&) const override {
    refuse_across_shards("walks");
  }
  Result query(std::string_view, const Params&, std::optional<std::uint64_t>,
               const Interrupt&) const override {
    refuse_across_shards("queries");
  }
  Query prepare(std::string_view) const override { refuse_across_shards("queries"); }
  Completions complete(std::string_view) const override { refuse_across_shards("queries"); }
  // NOLINTEND(readability-named-parameter)

 private:
  static constexpr std::string_view no_index = "an index, since each shard has its own; use ids";

  std::shared_ptr<const Cluster> cluster_;
};

}  // namespace
}  // namespace hopyard::rpc

hopyard::Snapshot hopyard::detail::sharded_snapshot(ShardedGraph graph) {
  return Snapshot(std::make_shared<rpc::ShardedSnapshot>(std::move(graph)));
}
