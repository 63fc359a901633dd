// The order of a chain's steps: its source, its branches and its stages.
#include "query/language/binder/chain_binder.h"

#include <algorithm>

#include "query/language/binder/binding.h"

namespace hopyard {
namespace {

using enum StepKind;

plan::Source bind_source(const ast::Call& call, const Graph& graph,
                         const ExpressionBinder& values) {
  const bool of_edges = source_kind_of(call) == edges;
  const std::string_view ids = of_edges ? "edge_ids" : "ids";
  const Arguments arguments(call, {"type", ids, "missing"});
  plan::Source source{.ids = arguments.find(ids), .offset = call.offset, .text = call.text};
  const ast::Expr& type = arguments["type"];
  blaming(type.offset, [&] {
    const auto name = values.one<std::string>(type);
    if (of_edges) {
      using enum plan::PathInput::Part;
      const Relation relation = find_relation(graph.schema, name);
      source.element =
          plan::PathEdge{{0, edge}, relation, {{0, src}, relation.from}, {{0, dst}, relation.to}};
    } else {
      source.element = plan::PathNode{{}, static_cast<std::uint32_t>(graph.schema.node_type(name))};
    }
  });
  if (const ast::Expr* missing = arguments.find("missing")) {
    source.missing =
        blaming(missing->offset, [&] { return parse_missing(values.one<std::string>(*missing)); });
  }
  return source;
}

bool is_sample(StepKind kind) {
  return kind == subgraph || kind == links || kind == induced || kind == walk;
}

void bind_end(Binding& binding, StepKind kind, const ast::Call& call) {
  std::ignore = Arguments(call, {});
  const plan::PathEdge edge = binding.scope.edge_for(call);
  binding.scope.move_to(kind == src ? edge.src : edge.dst);
}

void bind_alias(Binding& binding, const ast::Call& call) {
  const std::size_t number = binding.new_alias(call);
  const std::string& name = binding.chain.plan.aliases[number];
  const plan::Element element = *binding.scope.here();
  // It may have been foreseen, for the other branches.
  if (!std::ranges::contains(binding.scope.aliases(), name, &PathScope::Alias::name)) {
    binding.scope.aliases().push_back({name, element});
  }
  if (const auto* edge = std::get_if<plan::PathEdge>(&element))
    binding.chain.edge_aliases.emplace_back(number, edge->relation.edge_type);
  binding.add(plan::Name{number, element}, call);
}

// What stands before it is run once for all batches, except that aliases name a batch's own.
void bind_batch(Binding& binding, const ast::Call& call) {
  const auto is_batch = [](const plan::Step& step) { return step.is_batch(); };
  if (binding.chain.seed || std::ranges::any_of(binding.steps, is_batch)) {
    fail(ErrorCode::query, "batch comes once, before any hop or each");
  }
  const std::size_t size = binding.count(Arguments(call, {"n"})["n"], "a batch's size", 1);
  binding.add(plan::Limit{size, true}, call);
  std::ranges::stable_partition(binding.steps, [](const plan::Step& own) {
    return !std::holds_alternative<plan::Name>(own.action);
  });
}

bool bind_step(Binding& binding, StepKind kind, const ast::Call& call);

const ast::Chain& branch_of(const ast::Argument& argument) {
  const auto* chain = std::get_if<ast::Chain>(&argument.value.form);
  if (chain != nullptr && !argument.name) return *chain;
  fail_at(argument.offset, ErrorCode::query, "expected steps, such as src().alias(\"u\")");
}

// An end of the edge here is known to every branch, wherever its alias stands.
void foresee_aliases(const Binding& binding, const ast::Chain& branch, PathScope& scope) {
  StepCursor calls(branch);
  const ast::Call& first = calls.take();
  const StepKind kind = kind_of(first);
  if (kind != src && kind != dst) return;
  const plan::PathEdge& edge = scope.edge_for(first);
  while (const ast::Call* call = calls.accept(alias)) {
    scope.aliases().push_back({binding.values.one<std::string>(Arguments(*call, {"name"})["name"]),
                               kind == src ? edge.src : edge.dst});
  }
}

void bind_each(Binding& binding, const ast::Call& call) {
  if (call.arguments.empty()) fail(ErrorCode::query, "each needs a chain, such as src()");
  binding.note_fork();
  PathScope shared = binding.scope;
  for (const ast::Argument& argument : call.arguments) {
    foresee_aliases(binding, branch_of(argument), shared);
  }
  plan::Each step;
  std::vector<PathScope::Alias> named;
  for (const ast::Argument& argument : call.arguments) {
    Binding branch{binding.graph,    binding.values,
                   binding.chain,    StepCursor(branch_of(argument)),
                   shared,           {},
                   binding.standing, true};
    for (bool has_ended = false; !branch.calls.done();) {
      const ast::Call& own = branch.calls.take();
      const StepKind kind = kind_of(own);
      blaming(own.offset, [&] {
        if (has_ended) fail(ErrorCode::query, "within each, a subgraph or a walk comes last");
        has_ended = is_sample(kind);
        if (has_ended) {
          bind_sample(branch, kind, own);
        } else if (!bind_step(branch, kind, own)) {
          fail(ErrorCode::query, "{} gives rows, so it must follow the each", own.name);
        }
      });
    }
    named.append_range(branch.scope.aliases() | std::views::drop(shared.aliases().size()));
    step.branches.push_back(std::move(branch.steps));
  }
  shared.aliases().append_range(named);
  auto fresh = shared.aliases() | std::views::drop(binding.scope.aliases().size());
  std::ranges::sort(fresh, {}, [&](const PathScope::Alias& own) {
    return std::ranges::find(binding.chain.plan.aliases, own.name);
  });
  binding.scope = std::move(shared);
  binding.keeps_shape = false;
  binding.add(std::move(step), call);
  binding.add(plan::Join{}, call);
}

// Returns false for a call that gives rows.
bool bind_step(Binding& binding, StepKind kind, const ast::Call& call) {
  switch (kind) {
    case nodes:
    case edges:
      fail(ErrorCode::query, "{} only starts a chain; follow edges with outV or inV", call.name);
    case sample:
    case by:
      fail(ErrorCode::query, "{} must come right after its hop, as in outV(...).sample(k).by(...)",
           call.name);
    case like:
      fail(ErrorCode::query, "like follows negatives, as in outNeg(...).sample(k).like(...)");
    case out_nodes:
    case in_nodes:
    case out_edges:
    case in_edges:
      return bind_hop(binding, kind, call), true;
    case out_negatives:
    case in_negatives:
    case negatives:
      return bind_negatives(binding, kind, call), true;
    case metapath:
      return bind_metapath(binding, call), true;
    case src:
    case dst:
      return bind_end(binding, kind, call), true;
    case before:
      return bind_before(binding, call), true;
    case alias:
      return bind_alias(binding, call), true;
    case batch:
      return bind_batch(binding, call), true;
    case each:
      return bind_each(binding, call), true;
    default:
      return bind_row_step(binding, kind, call);
  }
}

void end_stage(Binding& binding, plan::Output output) {
  plan::Chain& chain = binding.chain.plan;
  if (chain.stages.empty()) chain.end = binding.scope.here();
  chain.stages.push_back({std::exchange(binding.steps, {}), std::move(output)});
}

void bind_rows(Binding& binding, StepKind kind, const ast::Call& call) {
  plan::Output output{.offset = call.offset};
  std::vector<ColumnDef> columns;
  if (is_sample(kind)) {
    std::tie(output.form, columns) = bind_sample(binding, kind, call);
  } else {
    std::tie(output, columns) = bind_output(binding, kind, call);
  }
  end_stage(binding, std::move(output));
  binding.scope = PathScope(binding.graph, binding.values, std::move(columns));
  binding.keeps_shape = false;
}

}  // namespace

plan::Chain bind_chain(std::shared_ptr<const ast::Script> script, const ast::Chain& chain,
                       const Graph& graph, const ExpressionBinder& values,
                       std::optional<Ending> ending) {
  StepCursor calls(chain);
  ChainState state{{std::move(script), bind_source(calls.take(), graph, values)}};
  Binding binding{graph, values, state, calls, {graph, values, state.plan.source.element}};
  const ast::Call* last_rows = nullptr;
  while (!binding.calls.done()) {
    const ast::Call& call = binding.calls.take();
    const StepKind kind = kind_of(call);
    blaming(call.offset, [&] {
      if (last_rows != nullptr && kind < where) {
        fail(ErrorCode::query, "{} cannot follow {}", call.name, last_rows->name);
      }
      if (bind_step(binding, kind, call)) return;
      bind_rows(binding, kind, call);
      last_rows = &call;
    });
  }
  const Offset offset = state.plan.source.offset;
  if (last_rows == nullptr) {
    end_stage(binding, ending ? plan::Output{(*ending)(binding.scope), offset, chain.calls[0].text}
                              : plan::Output{binding.scope.all_ids(offset), offset});
  } else if (!binding.steps.empty()) {
    end_stage(binding, {binding.all_columns(offset), offset});
  }
  if (!state.idle_cuts.empty()) {
    fail_at(state.idle_cuts[0], ErrorCode::schema,
            "before holds for later hops, and none has a TIME; put it ahead of one that does");
  }
  return std::move(state.plan);
}

}  // namespace hopyard
