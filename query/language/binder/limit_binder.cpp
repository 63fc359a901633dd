// How a hop draws, and what keeps edges out of it.
#include <array>
#include <charconv>

#include "query/language/binder/binding.h"
#include "query/language/binder/edge_filter.h"
#include "sampler/lookup.h"
#include "storage/model/columns.h"

namespace hopyard {
namespace {

std::chrono::nanoseconds parse_duration(std::string_view text) {
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  std::string_view unit(end, text.end());
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  if (error != std::errc() || unit.empty()) {
    fail(ErrorCode::argument, "{} is no duration; write one like '7d' or '90s'", in_quotes(text));
  }
  using namespace std::chrono;
  const auto length = choose<nanoseconds>("unit", unit,
                                          {{"w", weeks(1)},
                                           {"d", days(1)},
                                           {"h", 1h},
                                           {"min", 1min},
                                           {"s", 1s},
                                           {"ms", 1ms},
                                           {"us", 1us},
                                           {"ns", 1ns}});
  if (__builtin_mul_overflow(count, length.count(), &count)) {
    fail(ErrorCode::argument, "{} is past the limit of 292 years", in_quotes(text));
  }
  return nanoseconds(count);
}

plan::PathExpression bind_times(Binding& binding, const ast::Expr& expr) {
  const std::string* text = text_of(expr);
  if (text != nullptr && !text->empty() && (text->front() < '0' || text->front() > '9')) {
    return binding.scope.column(expr);
  }
  if (!std::holds_alternative<ast::List>(expr.form) &&
      !std::holds_alternative<ast::Parameter>(expr.form)) {
    return binding.scope.expression(expr);
  }
  const Value given = binding.values.constant(expr);
  const auto* list = std::get_if<Column>(&given);
  if (list == nullptr) return binding.scope.expression(expr);
  plan::Source& source = binding.chain.plan.source;
  if (source.ids == nullptr) {
    fail_at(expr.offset, ErrorCode::argument,
            "a list of times has one for each id, but the source has no ids; use a column");
  }
  source.list_sizes.push_back(list->size());
  return {Expression::column(0, copy_of(list->to_host()), "before"),
          {{0, plan::PathInput::Part::place}},
          expr.offset};
}

plan::TimeCut bind_cut(Binding& binding, const ast::Expr& times, const Arguments& arguments) {
  plan::TimeCut cut{bind_times(binding, times),
                    binding.option<bool>(arguments, "inclusive").value_or(false)};
  if (const ast::Expr* window = arguments.find("window")) {
    const Value given = binding.values.constant(*window);
    if (const auto* text = std::get_if<std::string>(&given)) {
      cut.window = blaming(window->offset, [&] { return parse_duration(*text); });
    } else {
      cut.window = binding.values.one<std::int64_t>(*window);
    }
  }
  binding.chain.idle_cuts.push_back(times.offset);
  return cut;
}

std::vector<Limits::Condition> bind_conditions(const Binding& binding, const ast::Expr& where,
                                               std::span<const Relation> relations) {
  std::vector<Limits::Condition> conditions;
  const auto add = [&](Relation relation, const ast::Expr& expr) {
    conditions.push_back(
        {relation, bind_edge_filter(binding.graph, relation, binding.values, expr)});
  };
  if (const auto* map = std::get_if<ast::Map>(&where.form)) {
    for (const ast::Argument& entry : map->entries) {
      blaming(entry.offset,
              [&] { add(find_relation(binding.graph.schema, *entry.name), entry.value); });
    }
  } else {
    for (const Relation& relation : relations) add(relation, where);
  }
  return spread_conditions(binding.graph.schema, relations, std::move(conditions));
}

Excluded bind_pairs(const Binding& binding, const ast::Argument& entry) {
  const Relation relation = find_relation(binding.graph.schema, *entry.name);
  const auto* ends = std::get_if<ast::List>(&entry.value.form);
  if (ends == nullptr || ends->items.size() != 2) {
    fail(ErrorCode::argument, "exclude must have [all sources, all destinations] for {}",
         in_quotes(*entry.name));
  }
  const auto find = [&](std::uint32_t type, const ast::Expr& ids) {
    return blaming(ids.offset, [&] {
      return find_nodes(binding.graph, type, binding.values.list(ids),
                        binding.chain.plan.source.missing)
          .index;
    });
  };
  const Array<NodeIndex> from = find(relation.from, ends->items[0]);
  const Array<NodeIndex> to = find(relation.to, ends->items[1]);
  if (from.size() != to.size()) {
    fail(ErrorCode::argument, "src has {} nodes but dst has {}", from.size(), to.size());
  }
  return excluded_pairs(relation, from, to);
}

auto bind_excluded_alias(const Binding& binding, const ast::Expr& expr) {
  if (std::holds_alternative<ast::Parameter>(expr.form)) {
    fail(ErrorCode::query,
         "exclude takes an alias of edges, or pairs such as {{buy: [$src, $dst]}}");
  }
  const std::string name = binding.values.name(expr);
  std::vector<std::string_view> known;
  for (const auto& alias : binding.chain.edge_aliases) {
    if (known.emplace_back(binding.chain.plan.aliases[alias.first]) == name) return alias;
  }
  throw Error(ErrorCode::query, no_such("alias of edges", name, known));
}

}  // namespace

std::span<const std::string_view> hop_options() {
  static constexpr std::array<std::string_view, 8> names = {
      "strategy", "replace", "weight", "where", "before", "inclusive", "window", "exclude"};
  return names;
}

HopRules bind_rules(Binding& binding, Arguments& arguments) {
  if (const ast::Call* by = binding.calls.accept(StepKind::by)) {
    arguments.add(*by, {"strategy"}, hop_options());
    std::ignore = arguments["strategy"];
  }
  const auto replace = binding.option<bool>(arguments, "replace");
  const auto weight = binding.option<std::string>(arguments, "weight");
  return {binding.choice(arguments, "strategy", "uniform",
                         [&](std::string_view name) { return parse_draw(name, replace, weight); })};
}

void bind_before(Binding& binding, const ast::Call& call) {
  const Arguments arguments(call, {"times", "inclusive", "window"});
  binding.standing.cuts.push_back(bind_cut(binding, arguments["times"], arguments));
}

std::vector<plan::TimeCut> bind_cuts(Binding& binding, const Arguments& arguments,
                                     std::span<const Relation> relations) {
  std::vector<plan::TimeCut>& cuts = binding.standing.cuts;
  if (const ast::Expr* before = arguments.find("before")) {
    cuts.push_back(bind_cut(binding, *before, arguments));
  } else {
    for (const std::string_view name : {"inclusive", "window"}) {
      const ast::Expr* given = arguments.find(name);
      if (given != nullptr) fail_at(given->offset, ErrorCode::argument, "{} needs before", name);
    }
  }
  const auto is_timed = [&](Relation relation) { return has_time(binding.graph.schema, relation); };
  if (std::ranges::none_of(relations, is_timed)) return {};
  for (const plan::TimeCut& cut : cuts) std::erase(binding.chain.idle_cuts, cut.times.offset);
  return cuts;
}

std::pair<Limits, plan::Restrictions> bind_limits(Binding& binding, const Arguments& arguments,
                                                  std::span<const Relation> relations) {
  std::pair<Limits, plan::Restrictions> bound;
  auto& [limits, restrictions] = bound;
  restrictions.cuts = bind_cuts(binding, arguments, relations);
  if (const ast::Expr* where = arguments.find("where")) {
    limits.conditions =
        blaming(where->offset, [&] { return bind_conditions(binding, *where, relations); });
  }
  const ast::Expr* exclude = arguments.find("exclude");
  StandingLimits& standing = binding.standing;
  if (const auto* map = exclude != nullptr ? std::get_if<ast::Map>(&exclude->form) : nullptr) {
    for (const ast::Argument& entry : map->entries) {
      standing.pairs.push_back(blaming(entry.offset, [&] { return bind_pairs(binding, entry); }));
    }
  } else if (exclude != nullptr) {
    standing.aliases.push_back(
        blaming(exclude->offset, [&] { return bind_excluded_alias(binding, *exclude); }));
  }
  const auto is_followed = [&](std::uint32_t type) {
    return std::ranges::contains(relations, type, &Relation::edge_type);
  };
  for (const Excluded& pairs : standing.pairs) {
    if (is_followed(pairs.edge_type)) limits.excluded.push_back(pairs);
  }
  for (const auto& [alias, type] : standing.aliases) {
    if (is_followed(type)) restrictions.excluded.push_back(alias);
  }
  return bound;
}

}  // namespace hopyard
