// The steps that give a subgraph or walks.
#include <algorithm>
#include <array>

#include "query/language/binder/binding.h"

namespace hopyard {
namespace {

using Fanouts = std::vector<std::int64_t>;

std::vector<Fanouts> fanouts_by_edge(const ExpressionBinder& values, const ast::Expr& fanouts,
                                     std::span<const std::string> edges) {
  const auto* map = std::get_if<ast::Map>(&fanouts.form);
  if (map == nullptr) return {values.many<std::int64_t>(fanouts)};
  for (const ast::Argument& entry : map->entries) {
    if (std::ranges::contains(edges, *entry.name)) continue;
    const std::vector<std::string_view> known(edges.begin(), edges.end());
    fail_at(entry.offset, ErrorCode::argument, "the subgraph has {}",
            no_such("edge", *entry.name, known));
  }
  std::vector<Fanouts> lists;
  for (const std::string& edge : edges) {
    const auto entry = std::ranges::find(map->entries, std::optional(edge), &ast::Argument::name);
    if (entry == map->entries.end()) {
      fail_at(fanouts.offset, ErrorCode::argument, "there are no fanouts for {}", in_quotes(edge));
    }
    lists.push_back(values.many<std::int64_t>(entry->value));
  }
  return lists;
}

plan::Sample::Neighborhood bind_neighborhood(Binding& binding, const ast::Call& call,
                                             std::span<const std::uint32_t> types,
                                             const plan::PathEdge* links) {
  Arguments arguments =
      links != nullptr
          ? Arguments(call, {"edges", "fanouts", "negatives", "disjoint", "max_nodes"},
                      hop_options())
          : Arguments(call, {"edges", "fanouts", "disjoint", "max_nodes"}, hop_options());
  const auto edges = binding.edge_names(arguments["edges"]);
  const auto fanouts = fanouts_by_edge(binding.values, arguments["fanouts"], edges);
  plan::Sample::Neighborhood bound{
      plan_subgraph(binding.graph, types, edges, fanouts, bind_rules(binding, arguments))};
  bound.layout.disjoint = binding.option<bool>(arguments, "disjoint").value_or(false);
  if (const ast::Expr* most = arguments.find("max_nodes")) {
    bound.layout.max_nodes = binding.count(*most, "max_nodes");
  }
  std::tie(bound.limits, bound.restrictions) =
      bind_limits(binding, arguments, bound.drawing.relations);
  if (links != nullptr) {
    const auto count = binding.option<std::int64_t>(arguments, "negatives").value_or(1);
    bound.negatives = plan_negatives(
        binding.graph,
        links->arrives ? plan::opposite(binding.graph.schema, links->relation) : links->relation,
        count, NegativeStrategy::uniform, 0);
  }
  return bound;
}

plan::Sample::Induced bind_induced(const Binding& binding, const ast::Call& call,
                                   std::span<const std::uint32_t> types) {
  const Fanouts whole_rows = {all_neighbors};
  return {plan_subgraph(binding.graph, types,
                        binding.edge_names(Arguments(call, {"edges"})["edges"]), {&whole_rows, 1},
                        {})};
}

WalkPlan bind_walk(const Binding& binding, const ast::Call& call, std::uint32_t type) {
  const Arguments arguments(call, {"meta_path", "length", "p", "q", "restart", "weighted"});
  const auto path = binding.edge_names(arguments["meta_path"]);
  return plan_walks(binding.graph, type, path,
                    binding.values.one<std::int64_t>(arguments["length"]),
                    {binding.option<double>(arguments, "p").value_or(1),
                     binding.option<double>(arguments, "q").value_or(1),
                     binding.option<double>(arguments, "restart").value_or(0),
                     binding.option<bool>(arguments, "weighted").value_or(false)});
}

void bind_aliases(Binding& binding, plan::Sample& sample, const std::string& otherwise) {
  while (const ast::Call* alias = binding.calls.accept(StepKind::alias)) {
    sample.aliases.push_back(binding.new_alias(*alias));
  }
  if (!sample.aliases.empty()) return;
  std::vector<std::string>& taken = binding.chain.plan.aliases;
  sample.aliases = {taken.size()};
  std::string name = otherwise;
  for (int number = 2; std::ranges::contains(taken, name); ++number) {
    name = otherwise + std::to_string(number);
  }
  taken.push_back(std::move(name));
}

}  // namespace

std::pair<plan::SampledRows, std::vector<ColumnDef>> bind_sample(Binding& binding, StepKind kind,
                                                                 const ast::Call& call) {
  const bool is_walk = kind == StepKind::walk;
  if (!binding.standing.empty() && (is_walk || kind == StepKind::induced)) {
    fail(ErrorCode::query, "{} cannot obey before or exclude; run it on a view with those limits",
         call.name);
  }
  const plan::PathEdge* links = kind == StepKind::links ? &binding.scope.edge_for(call) : nullptr;
  std::vector<std::uint32_t> types = links != nullptr
                                         ? std::vector{links->src.type, links->dst.type}
                                         : std::vector{binding.scope.node_for(call).type};
  plan::Sample sample{.from = *binding.scope.here(), .depth = binding.chain.levels};
  std::vector<Relation> relations;
  if (is_walk) {
    relations = sample.form.emplace<WalkPlan>(bind_walk(binding, call, types[0])).cycle;
    ++binding.chain.levels;
  } else if (kind == StepKind::induced) {
    auto induced = bind_induced(binding, call, types);
    relations = induced.edges.relations;
    sample.form = std::move(induced);
  } else {
    auto neighborhood = bind_neighborhood(binding, call, types, links);
    relations = neighborhood.drawing.relations;
    binding.chain.levels += neighborhood.drawing.depth + 1;
    sample.form = std::move(neighborhood);
  }
  bind_aliases(binding, sample, is_walk ? "walk" : "subgraph");

  plan::SampledRows rows{sample.aliases[0]};
  for (const Relation& relation : relations)
    types.insert(types.end(), {relation.from, relation.to});
  for (const std::uint32_t type : types) {
    if (binding.graph.schema.nodes[type].id_kind == Kind::string) rows.id_kind = Kind::string;
  }
  binding.add(std::move(sample), call);
  const ColumnDef type{"type", {Kind::string}};
  const ColumnDef id{"id", {rows.id_kind}};
  if (is_walk) return {rows, {{"walk"}, {"step"}, type, id}};
  return {rows, {type, id, {"hop"}}};
}

}  // namespace hopyard
