// The calls of Snapshot that follow edges from seeds.
#include "query/api/access.h"
#include "query/api/arguments.h"
#include "query/api/local_snapshot.h"

namespace hopyard {
namespace {

std::vector<Hop> plan_limited_path(const Backend& backend, const NodeSelection& seeds,
                                   const EdgeNames& meta_path, const Fanouts& fanouts,
                                   const SampleOptions& options, const HopRules& rules) {
  std::vector<Hop> hops = plan_path(backend.graph(), seeds.type, meta_path, fanouts, rules);
  const auto limits = detail::limits_of(backend, hops, options, seeds.index.size());
  for (Hop& hop : hops) hop.limits = limits;
  return hops;
}

struct TypedSeeds {
  TypedSeeds(const Backend& backend, std::span<const Nodes> seeds) {
    for (const Nodes& nodes : seeds) {
      types.push_back(parts.emplace_back(detail::selection_in(backend, nodes)).type);
      count += nodes.size();
    }
  }

  std::vector<NodeSelection> parts;
  std::vector<std::uint32_t> types;
  std::size_t count = 0;
};

}  // namespace

Layers LocalSnapshot::sample_layers(const Nodes& seeds, const EdgeNames& meta_path,
                                    const Fanouts& fanouts, const SampleOptions& options) const {
  const HopRules rules = detail::rules_of(options);
  const NodeSelection start = detail::selection_in(*backend_, seeds);
  const std::vector<Hop> hops =
      plan_limited_path(*backend_, start, meta_path, fanouts, options, rules);
  std::vector<Layer> layers;
  layers.reserve(hops.size());
  for (SampledLayer& layer : backend_->sample_layers(start.index, hops)) {
    Edges edges =
        detail::make_edges(backend_, layer.relation, std::move(layer.positions), layer.nodes.shape);
    layers.push_back({detail::make_nodes(backend_, std::move(layer.nodes)), std::move(edges)});
  }
  return {std::move(layers), rules.seed};
}

Aggregated LocalSnapshot::aggregate(const Nodes& seeds, const EdgeNames& meta_path,
                                    const Fanouts& fanouts, std::string_view column, Reduce reduce,
                                    const SampleOptions& options) const {
  const HopRules rules = detail::rules_of(options);
  const NodeSelection start = detail::selection_in(*backend_, seeds);
  const std::vector<Hop> hops =
      plan_limited_path(*backend_, start, meta_path, fanouts, options, rules);
  const std::uint32_t type = hops.back().relation.to;
  const StoredColumn& values =
      backend_->graph().nodes[type]->columns[schema().nodes[type].column(column)];
  return {backend_->aggregate(start.index, hops, values, reduce), rules.seed};
}

Subgraph LocalSnapshot::sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                                        std::span<const Fanouts> fanouts,
                                        const SampleOptions& options,
                                        const SubgraphOptions& layout) const {
  const HopRules rules = detail::rules_of(options);
  const TypedSeeds start(*backend_, seeds);
  SubgraphPlan plan = plan_subgraph(backend_->graph(), start.types, edges, fanouts, rules);
  plan.arrange(layout.disjoint, layout.max_nodes,
               detail::limits_of(*backend_, plan.hops, options, start.count));
  return detail::make_subgraph(backend_, backend_->sample_subgraph(start.parts, plan), rules.seed);
}

Subgraph LocalSnapshot::induced_subgraph(std::span<const Nodes> nodes,
                                         const EdgeNames& edges) const {
  const TypedSeeds members(*backend_, nodes);
  const Fanouts whole_rows = {all_neighbors};
  const SubgraphPlan plan =
      plan_subgraph(backend_->graph(), members.types, edges, {&whole_rows, 1}, {});
  return detail::make_subgraph(backend_, backend_->induced_subgraph(members.parts, plan), 0);
}

}  // namespace hopyard
