#include "query/language/executor/draws.h"

#include "query/language/executor/path_rows.h"
#include "query/language/executor/restrictions.h"
#include "sampler/layers.h"

namespace hopyard {
namespace {

struct KeyedHops {
  Array<NodeIndex> frontier;
  boost::container::small_vector<Hop, 4> hops;
};

KeyedHops prepare_hops(const Draws& draws, const plan::Traverse& step, std::size_t first_hop,
                       std::size_t count, const Paths& paths, std::uint64_t drawn) {
  const std::span<const Hop> planned = std::span(step.hops).subspan(first_hop, count);
  const MemoryLimit limit = draws.backend.limit();
  require_room(0, paths.count, planned, limit);
  KeyedHops keyed{PathRows::padded(draws.backend.graph(), paths).nodes(start_of(step, first_hop)),
                  {planned.begin(), planned.end()}};
  for (std::size_t depth = step.first_level - 1 + first_hop; Hop& hop : keyed.hops) {
    hop.set_key(draws.seed, depth++, drawn);
  }
  if (step.restrictions.empty()) return keyed;
  Limits shared;
  restrict_draw(draws, step.restrictions, relations_of(planned), paths, shared);
  shared.barred = barred_candidates(draws.backend, step, paths, keyed.frontier);
  for (Hop& hop : keyed.hops) {
    auto own = std::make_shared<Limits>(shared);
    if (hop.limits) {
      own->conditions = hop.limits->conditions;
      own->excluded.append_range(hop.limits->excluded);
    }
    hop.limits = std::move(own);
  }
  return keyed;
}

SampledSubgraph draw_neighborhood(const Draws& draws, const plan::Sample& step,
                                  const plan::Sample::Neighborhood& form, const Paths& paths) {
  const Graph& graph = draws.backend.graph();
  SubgraphPlan drawing = form.drawing;
  for (std::size_t i = 0; i < drawing.hops.size(); ++i) {
    drawing.hops[i].set_key(draws.seed, step.depth + i / drawing.relations.size());
  }
  Limits limits = form.limits;
  restrict_draw(draws, form.restrictions, drawing.relations, paths, limits);
  PathRows rows = PathRows::padded(graph, paths);
  const auto select = [&](const plan::PathNode& node) {
    return NodeSelection{node.type, rows.nodes(node.input)};
  };
  if (!form.negatives) {
    const bool is_limited = limits.times || !limits.conditions.empty() || !limits.excluded.empty();
    drawing.arrange(form.layout.disjoint, form.layout.max_nodes,
                    is_limited ? std::make_shared<Limits>(std::move(limits)) : nullptr);
    const NodeSelection seeds = select(std::get<plan::PathNode>(step.from));
    return draws.backend.sample_subgraph({&seeds, 1}, drawing);
  }
  LinkPlan links{std::move(drawing), *form.negatives, form.layout, std::move(limits)};
  links.negatives.set_key(draws.seed, step.depth);
  std::vector<plan::TimeCut> cuts = form.restrictions.cuts;
  for (plan::TimeCut& cut : cuts) cut.window.reset();
  links.negatives.times = times_of(graph, cuts, {&links.negatives.relation, 1}, paths);
  const auto& edge = std::get<plan::PathEdge>(step.from);
  return sample_links(draws.backend, select(edge.src).to_host(), select(edge.dst).to_host(),
                      std::move(links));
}

}  // namespace

plan::PathInput start_of(const plan::Traverse& step, std::size_t hop) {
  return hop == 0 ? step.from.input : plan::PathInput{step.first_level + hop - 1};
}

Paths Draws::traverse(const plan::Traverse& step, std::size_t first_hop, std::size_t count,
                      const Paths& paths, std::uint64_t drawn) const {
  const auto [frontier, hops] = prepare_hops(*this, step, first_hop, count, paths, drawn);
  Paths longer = paths;
  for (std::size_t number = step.first_level + first_hop;
       SampledLayer& layer : backend.sample_layers(frontier, hops)) {
    const bool is_padded = !layer.nodes.shape.is_ragged();
    longer = longer.extended(std::move(layer), number++, is_padded);
  }
  // The backend counts only the levels of one call.
  std::size_t slots = 0;
  for (const Level* level = longer.tip.get(); level->parent; level = level->parent.get()) {
    slots += level->shape.size();
  }
  backend.limit().require(slots, slot_bytes);
  return longer;
}

Matrix<float> Draws::aggregate(const plan::Traverse& step, const Paths& paths,
                               const StoredColumn& column, Reduce reduce) const {
  const auto [frontier, hops] = prepare_hops(*this, step, 0, step.hops.size(), paths, 0);
  return backend.aggregate(frontier, hops, column, reduce);
}

Paths Draws::negatives(const plan::Negatives& step, const Paths& paths, std::uint64_t drawn) const {
  const Graph& graph = backend.graph();
  NegativePlan drawing = step.drawing;
  backend.limit().require(drawing.k, sizeof(NodeIndex));
  drawing.set_key(seed, step.level - 1, drawn);
  drawing.times = times_of(graph, step.cuts, {&drawing.relation, 1}, paths);
  PathRows rows = PathRows::padded(graph, paths);
  for (std::size_t i = 0; i < step.wanted.size(); ++i) {
    drawing.shares[i].wanted = rows.evaluate(step.wanted[i], backend.limit());
  }
  const Array<NodeIndex> seeds = rows.nodes(step.from.input);
  std::vector<PairSet::Pair> avoided;
  for (const plan::PathNode& node : step.excepted) {
    const Array<NodeIndex> from = seeds.to_host();
    const Array<NodeIndex> to = rows.nodes(node.input).to_host();
    for (std::size_t i = 0; i < from.size(); ++i) avoided.push_back({from[i], to[i]});
  }
  if (!avoided.empty()) drawing.avoided = PairSet(std::move(avoided));
  return paths.extended({.nodes = backend.sample_negatives(seeds, drawing)}, step.level, true);
}

Named Draws::sample(const plan::Sample& step, const Paths& paths) const {
  if (const auto* form = std::get_if<plan::Sample::Neighborhood>(&step.form)) {
    return draw_neighborhood(*this, step, *form, paths);
  }
  const auto& [input, type] = std::get<plan::PathNode>(step.from);
  const NodeSelection seeds{type, PathRows::padded(backend.graph(), paths).nodes(input)};
  if (const auto* form = std::get_if<plan::Sample::Induced>(&step.form)) {
    return backend.induced_subgraph({&seeds, 1}, form->edges);
  }
  SampledWalks walks{std::get<WalkPlan>(step.form)};
  walks.plan.set_key(seed, step.depth);
  walks.index = backend.random_walk(seeds.index, walks.plan);
  return walks;
}

}  // namespace hopyard
