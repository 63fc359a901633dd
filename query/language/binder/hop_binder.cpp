// The steps that add a level to the paths.
#include <array>

#include "query/language/binder/binding.h"

namespace hopyard {
namespace {

Relation bind_relation(const Binding& binding, const ast::Call& call, const Arguments& arguments,
                       bool backwards) {
  const Schema& schema = binding.graph.schema;
  const std::uint32_t type = binding.scope.node_for(call).type;
  const ast::Expr& edge = arguments["edge"];
  return blaming(edge.offset, [&] {
    const auto name = binding.values.one<std::string>(edge);
    Relation found = find_relation(schema, name);
    if (backwards) found = find_relation(schema, name[0] == '~' ? name.substr(1) : '~' + name);
    if (found.from != type && found.to == type) {
      fail(ErrorCode::schema, "{} nodes are at the other end of {}; did you mean {}{}?",
           in_quotes(schema.nodes[type].name), in_quotes(name), backwards ? "out" : "in",
           call.name.substr(backwards ? 2 : 3));
    }
    require_start(schema, found, type);
    return found;
  });
}

std::size_t next_level(Binding& binding) {
  binding.note_fork();
  if (binding.chain.levels >= max_hops) {
    fail(ErrorCode::limit, "{} hops are past the limit of {}", max_hops + 1, max_hops);
  }
  return ++binding.chain.levels;
}

// The calls between a hop and its `sample`, which is then the next. None without a sample.
std::vector<const ast::Call*> take_limits(StepCursor& calls) {
  std::vector<const ast::Call*> limits;
  for (StepCursor ahead = calls; !ahead.done(); limits.push_back(&ahead.take())) {
    const StepKind kind = kind_of(ahead.peek());
    if (kind == StepKind::sample) {
      calls = ahead;
      return limits;
    }
    if (kind != StepKind::where && kind != StepKind::except && kind != StepKind::before) break;
  }
  return {};
}

void finish_traverse(Binding& binding, const ast::Call& call, plan::Traverse traverse,
                     Limits limits) {
  if (!limits.conditions.empty() || !limits.excluded.empty()) {
    const auto shared = std::make_shared<const Limits>(std::move(limits));
    for (Hop& hop : traverse.hops) hop.limits = shared;
  }
  binding.keeps_shape = traverse.hops.back().fanout != all_neighbors;
  binding.add(std::move(traverse), call);
}

void bind_match(Binding& binding, plan::Negatives& negatives, const Arguments& arguments) {
  const ast::Expr* like = arguments.find("like");
  const ast::Expr* match = arguments.find("match");
  if (match == nullptr) {
    if (like != nullptr) fail_at(like->offset, ErrorCode::argument, "like needs match");
    return;
  }
  const plan::Element model = like == nullptr ? negatives.from : blaming(like->offset, [&] {
    return binding.scope.element(binding.values.name(*like));
  });
  const auto* map = std::get_if<ast::Map>(&match->form);
  if (map == nullptr) {
    fail_at(match->offset, ErrorCode::argument, "expected a map, such as {{category: 0.5}}");
  }
  std::vector<std::pair<std::string, double>> shares;
  for (const ast::Argument& entry : map->entries) {
    negatives.wanted.push_back(binding.scope.column_of(model, *entry.name, entry.offset));
    shares.emplace_back(*entry.name, binding.values.one<double>(entry.value));
  }
  const Schema& schema = binding.graph.schema;
  blaming(match->offset,
          [&] { negatives.drawing.share_out(schema, declaration_of(schema, model), shares); });
}

// A cut-off may hide the edge just followed, whose other end is no negative even so.
void except_positive(const PathScope& scope, plan::Negatives& negatives) {
  const std::optional<plan::PathEdge>& edge = scope.edge();
  const Relation relation = negatives.drawing.relation;
  if (negatives.cuts.empty() || !edge || edge->relation.edge_type != relation.edge_type) return;
  const plan::PathNode& other = edge->src == negatives.from ? edge->dst : edge->src;
  if (other.type == relation.to) negatives.excepted.push_back(other);
}

}  // namespace

void bind_hop(Binding& binding, StepKind kind, const ast::Call& call) {
  Arguments arguments(call, {"edge"});
  const bool arrives = kind == StepKind::in_nodes || kind == StepKind::in_edges;
  const Relation relation = bind_relation(binding, call, arguments, arrives);
  plan::Traverse traverse{binding.scope.node_for(call), next_level(binding)};

  const std::vector<const ast::Call*> between = take_limits(binding.calls);
  const ast::Call* sample = binding.calls.accept(StepKind::sample);
  if (sample != nullptr) arguments.add(*sample, {"k"}, hop_options());
  const HopRules rules = bind_rules(binding, arguments);
  const ast::Expr* strategy = arguments.find("strategy");
  if (sample == nullptr && strategy != nullptr && rules.draw.strategy != Strategy::full) {
    fail_at(strategy->offset, ErrorCode::query, "this strategy needs sample(k) before its by");
  }
  traverse.hops = {blaming(sample != nullptr ? arguments["k"].offset : call.offset, [&] {
    const auto fanout = binding.option<std::int64_t>(arguments, "k").value_or(all_neighbors);
    return plan_hop(binding.graph, relation, 0, fanout, rules);
  })};

  for (const ast::Call* limit : between) {
    if (kind_of(*limit) == StepKind::before) bind_before(binding, *limit);
  }
  auto [limits, restrictions] = bind_limits(binding, arguments, {&relation, 1});
  binding.scope.follow(relation, traverse.first_level, arrives);
  if (kind == StepKind::out_edges || kind == StepKind::in_edges) {
    binding.scope.move_to(*binding.scope.edge());
  }
  for (const ast::Call* limit : between) {
    if (kind_of(*limit) == StepKind::except) {
      restrictions.excepted.push_back(bind_excepted(binding, *limit).first);
    } else if (kind_of(*limit) == StepKind::where) {
      plan::PathExpression condition = binding.scope.condition(condition_of(*limit));
      if (plan::reads_only_hop(condition, traverse.first_level)) {
        limits.add_condition(relation, condition.expression);
      } else {
        restrictions.conditions.push_back(std::move(condition));
      }
    }
  }
  traverse.restrictions = std::move(restrictions);
  finish_traverse(binding, call, std::move(traverse), std::move(limits));
}

void bind_metapath(Binding& binding, const ast::Call& call) {
  Arguments arguments(call, {"meta_path", "fanouts"}, hop_options());
  plan::Traverse traverse{binding.scope.node_for(call), binding.chain.levels + 1};
  const auto path = binding.edge_names(arguments["meta_path"]);
  const auto fanouts = binding.values.many<std::int64_t>(arguments["fanouts"]);
  traverse.hops =
      plan_path(binding.graph, traverse.from.type, path, fanouts, bind_rules(binding, arguments));
  auto [limits, restrictions] = bind_limits(binding, arguments, relations_of(traverse.hops));
  traverse.restrictions = std::move(restrictions);
  for (const Hop& hop : traverse.hops) binding.scope.follow(hop.relation, next_level(binding));
  finish_traverse(binding, call, std::move(traverse), std::move(limits));
}

void bind_negatives(Binding& binding, StepKind kind, const ast::Call& call) {
  static constexpr std::array<std::string_view, 6> options = {"strategy",  "unique", "before",
                                                              "inclusive", "like",   "match"};
  const Schema& schema = binding.graph.schema;
  plan::Negatives negatives{binding.scope.node_for(call)};
  Arguments arguments(call, {kind == StepKind::negatives ? "type" : "edge"});
  Relation relation{Relation::no_edges, false, negatives.from.type};
  if (kind == StepKind::negatives) {
    const ast::Expr& type = arguments["type"];
    relation.to = blaming(type.offset,
                          [&] { return schema.node_type(binding.values.one<std::string>(type)); });
  } else {
    relation = bind_relation(binding, call, arguments, kind == StepKind::in_negatives);
  }
  std::vector<const ast::Call*> excepts;
  while (const ast::Call* except = binding.calls.accept(StepKind::except))
    excepts.push_back(except);
  const ast::Call* sample = binding.calls.accept(StepKind::sample);
  if (sample == nullptr) {
    fail(ErrorCode::query, "{} needs sample(k) right after it, or after its except", call.name);
  }
  arguments.add(*sample, {"k"}, options);
  for (bool more = true; more;) {
    const ast::Call* by = binding.calls.accept(StepKind::by);
    if (by != nullptr) arguments.add(*by, {"strategy"}, options);
    const ast::Call* like = binding.calls.accept(StepKind::like);
    if (like != nullptr) arguments.add(*like, {"like", "match"});
    more = like != nullptr;
  }

  negatives.drawing =
      plan_negatives(binding.graph, relation, binding.values.one<std::int64_t>(arguments["k"]),
                     binding.choice(arguments, "strategy", "uniform", parse_negative_strategy), 0);
  negatives.drawing.unique = binding.option<bool>(arguments, "unique").value_or(false);
  negatives.cuts = bind_cuts(binding, arguments, {&relation, 1});
  // An edge that is older than the window still makes a neighbour.
  for (plan::TimeCut& cut : negatives.cuts) cut.window.reset();
  bind_match(binding, negatives, arguments);
  negatives.level = next_level(binding);
  except_positive(binding.scope, negatives);
  binding.scope.jump(relation.to, negatives.level);
  for (const ast::Call* except : excepts) {
    negatives.excepted.push_back(std::get<plan::PathNode>(bind_excepted(binding, *except).first));
  }
  binding.keeps_shape = true;
  binding.add(std::move(negatives), call);
}

}  // namespace hopyard
