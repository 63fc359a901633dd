// Snapshot, Query and Batches, over any engine.
#include <hopyard/engine.h>

#include "storage/graph/graph.h"
#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

Shape shape_for(std::size_t size, const std::optional<Shape>& shape) {
  if (shape && shape->size() != size) {
    fail(ErrorCode::argument, "the shape holds {} values, but there are {}", shape->size(), size);
  }
  return shape ? *shape : Shape{size};
}

}  // namespace

std::uint64_t Snapshot::version() const { return engine_->version(); }

const Schema& Snapshot::schema() const { return engine_->schema(); }

const Device* Snapshot::device() const { return engine_->device(); }

std::string Snapshot::handle() const { return engine_->handle(); }

Snapshot Snapshot::view(const ViewOptions& options) const { return engine_->view(options); }

std::size_t Snapshot::num_nodes(std::string_view type) const { return engine_->num_nodes(type); }

std::size_t Snapshot::num_edges(std::string_view type) const { return engine_->num_edges(type); }

std::size_t Snapshot::index_size(std::string_view type) const { return engine_->index_size(type); }

const std::string& Snapshot::start_type(std::string_view edge) const {
  return schema().nodes[find_relation(schema(), edge).from].name;
}

const std::string& Snapshot::end_type(std::string_view edge) const {
  return schema().nodes[find_relation(schema(), edge).to].name;
}

Array<std::int64_t> Snapshot::degrees(const Nodes& nodes, std::string_view edge) const {
  return engine_->degrees(nodes, edge);
}

Nodes Snapshot::get_nodes(std::string_view type) const { return engine_->get_nodes(type); }

Nodes Snapshot::get_nodes(std::string_view type, const Column& ids, Missing missing,
                          const std::optional<Shape>& shape) const {
  return engine_->get_nodes(type, ids, missing, shape_for(ids.size(), shape));
}

Nodes Snapshot::get_nodes(const Nodes& nodes, Missing missing) const {
  return engine_->get_nodes(nodes, missing);
}

Nodes Snapshot::as_seeds(std::string_view type, const Column& ids, Missing missing,
                         const std::optional<Shape>& shape) const {
  return engine_->as_seeds(type, ids, missing, shape_for(ids.size(), shape));
}

Nodes Snapshot::as_seeds(const Nodes& nodes, Missing missing) const {
  return engine_->as_seeds(nodes, missing);
}

Nodes Snapshot::get_nodes_at(std::string_view type, std::span<const std::int64_t> index,
                             Missing missing, const std::optional<Shape>& shape) const {
  return engine_->get_nodes_at(type, index, missing, shape_for(index.size(), shape));
}

Nodes Snapshot::get_nodes_at(std::string_view type, const Array<std::int64_t>& index,
                             Missing missing, const std::optional<Shape>& shape) const {
  return get_nodes_at(type, std::span<const std::int64_t>(index.to_host()), missing, shape);
}

Edges Snapshot::get_edges(std::string_view type) const { return engine_->get_edges(type); }

Edges Snapshot::get_edges(std::string_view type, std::span<const std::int64_t> edge_ids,
                          Missing missing, const std::optional<Shape>& shape) const {
  return engine_->get_edges(type, edge_ids, missing, shape_for(edge_ids.size(), shape));
}

Edges Snapshot::get_edges(std::string_view type, const Array<std::int64_t>& edge_ids,
                          Missing missing, const std::optional<Shape>& shape) const {
  return get_edges(type, std::span<const std::int64_t>(edge_ids.to_host()), missing, shape);
}

Edges Snapshot::find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const {
  return engine_->find_edges(type, src, dst);
}

Layers Snapshot::sample_layers(const Nodes& seeds, const EdgeNames& meta_path,
                               const Fanouts& fanouts, const SampleOptions& options) const {
  return engine_->sample_layers(seeds, meta_path, fanouts, options);
}

Aggregated Snapshot::aggregate(const Nodes& seeds, const EdgeNames& meta_path,
                               const Fanouts& fanouts, std::string_view column, Reduce reduce,
                               const SampleOptions& options) const {
  return engine_->aggregate(seeds, meta_path, fanouts, column, reduce, options);
}

Subgraph Snapshot::sample_subgraph(const Nodes& seeds, const EdgeNames& edges,
                                   const Fanouts& fanouts, const SampleOptions& options,
                                   const SubgraphOptions& layout) const {
  return sample_subgraph(std::span(&seeds, 1), edges, std::span(&fanouts, 1), options, layout);
}

Subgraph Snapshot::sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                                   std::span<const Fanouts> fanouts, const SampleOptions& options,
                                   const SubgraphOptions& layout) const {
  return engine_->sample_subgraph(seeds, edges, fanouts, options, layout);
}

Subgraph Snapshot::induced_subgraph(const Nodes& nodes, const EdgeNames& edges) const {
  return induced_subgraph(std::span(&nodes, 1), edges);
}

Subgraph Snapshot::induced_subgraph(std::span<const Nodes> nodes, const EdgeNames& edges) const {
  return engine_->induced_subgraph(nodes, edges);
}

Negatives Snapshot::sample_negatives(const Nodes& seeds, std::string_view edge, std::int64_t k,
                                     const NegativeOptions& options) const {
  return engine_->sample_negatives(seeds, edge, k, options);
}

Subgraph Snapshot::sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                                const EdgeNames& edges, const Fanouts& fanouts,
                                std::int64_t negatives, const SampleOptions& options,
                                const SubgraphOptions& layout) const {
  return sample_links(edge, src, dst, edges, std::span(&fanouts, 1), negatives, options, layout);
}

Subgraph Snapshot::sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                                const EdgeNames& edges, std::span<const Fanouts> fanouts,
                                std::int64_t negatives, const SampleOptions& options,
                                const SubgraphOptions& layout) const {
  return engine_->sample_links(edge, src, dst, edges, fanouts, negatives, options, layout);
}

Walks Snapshot::random_walk(const Nodes& seeds, const EdgeNames& meta_path, std::int64_t length,
                            const WalkOptions& options) const {
  return engine_->random_walk(seeds, meta_path, length, options);
}

Result Snapshot::query(std::string_view text, const Params& params,
                       std::optional<std::uint64_t> seed, const Interrupt& interrupt) const {
  return engine_->query(text, params, seed, interrupt);
}

Query Snapshot::prepare(std::string_view text) const { return engine_->prepare(text); }

Completions Snapshot::complete(std::string_view text) const { return engine_->complete(text); }

Result Query::run(const Params& params, std::optional<std::uint64_t> seed,
                  const Interrupt& interrupt) const {
  return engine_->run(params, seed, interrupt);
}

Batches Query::batches(const Params& params, const BatchOptions& options,
                       const Interrupt& interrupt) const {
  return engine_->batches(params, options, interrupt);
}

Batches::Batches(std::unique_ptr<detail::BatchesEngine> engine) : engine_(std::move(engine)) {}
Batches::Batches(Batches&&) noexcept = default;
Batches& Batches::operator=(Batches&&) noexcept = default;
Batches::~Batches() = default;

std::size_t Batches::size() const { return engine_->size(); }

std::uint64_t Batches::seed() const { return engine_->seed(); }

std::optional<Result> Batches::next(const Interrupt& interrupt) { return engine_->next(interrupt); }

void interruptibly(const Interrupt& interrupt, const std::function<void()>& work) {
  Watch watch(interrupt);
  const Watched watched(&watch);
  work();
}

void detail::check_interrupt() { Watched::check(); }

}  // namespace hopyard
