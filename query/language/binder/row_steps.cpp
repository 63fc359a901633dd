// The steps that drop paths or order them.
#include "query/language/binder/binding.h"
#include "query/language/syntax/lexer.h"

namespace hopyard {
namespace {

void require_unnamed(const ast::Call& call, const ast::Argument& argument) {
  if (!argument.name) return;
  fail_at(argument.offset, ErrorCode::query, "{} takes columns, without names", call.name);
}

plan::Dedup bind_dedup(const Binding& binding, const ast::Call& call) {
  plan::Dedup dedup;
  for (const ast::Argument& argument : call.arguments) {
    require_unnamed(call, argument);
    dedup.keys.push_back(binding.scope.key(argument.value));
  }
  if (!dedup.keys.empty()) return dedup;
  dedup.element = binding.scope.here();
  if (dedup.element) return dedup;
  for (auto& column : binding.all_columns(call.offset).columns) {
    dedup.keys.push_back(std::move(column.second));
  }
  return dedup;
}

// Whether it says `desc` rather than `asc`, if it says either. Backticks make it a column.
std::optional<bool> direction_of(const ast::Argument& argument) {
  std::string_view word = argument.text;
  if (word.size() > 2 && (word[0] == '"' || word[0] == '\''))
    word = word.substr(1, word.size() - 2);
  if (same_word(word, "desc")) return true;
  return same_word(word, "asc") ? std::optional(false) : std::nullopt;
}

plan::Order bind_order(const Binding& binding, const ast::Call& call) {
  plan::Order order;
  bool follows_key = false;
  for (const ast::Argument& argument : call.arguments) {
    require_unnamed(call, argument);
    if (follows_key) {
      NameProbe::offer("word", argument.text, std::array<std::string_view, 2>{"asc", "desc"});
    }
    const std::optional<bool> descending = follows_key ? direction_of(argument) : std::nullopt;
    follows_key = !descending;
    if (descending) {
      order.keys.back().descending = *descending;
      continue;
    }
    order.keys.push_back({binding.scope.key(argument.value)});
    if (const DataType type = order.keys.back().value.expression.type(); type.is_vector()) {
      fail_at(argument.offset, ErrorCode::schema,
              "a {} has no order; order by a score, such as dot(a, b)", type.name());
    }
  }
  if (order.keys.empty()) fail(ErrorCode::query, "{} needs a column", call.name);
  return order;
}

// batch(n).shuffle() shuffles the epoch, and not each batch.
void shuffle_before_batch(std::vector<plan::Step>& steps) {
  const auto earlier =
      std::find_if_not(steps.rbegin() + 1, steps.rend(), std::mem_fn(&plan::Step::is<plan::Name>));
  if (earlier == steps.rend() || !earlier->is_batch()) return;
  std::rotate(earlier.base() - 1, steps.end() - 1, steps.end());
}

}  // namespace

const ast::Expr& condition_of(const ast::Call& call) {
  // `where(age = 30)` parses as a named argument.
  if (call.arguments.size() == 1 && call.arguments[0].name) {
    fail_at(call.arguments[0].offset, ErrorCode::query, "expected a condition; compare with ==");
  }
  const ast::Expr& condition = Arguments(call, {"condition"})["condition"];
  if (text_of(condition) == nullptr) return condition;
  fail_at(condition.offset, ErrorCode::query, "a condition takes no quotes, as in where(age > 30)");
}

std::pair<plan::Element, plan::Element> bind_excepted(const Binding& binding,
                                                      const ast::Call& call) {
  const ast::Expr& alias = Arguments(call, {"alias"})["alias"];
  return blaming(alias.offset, [&] {
    const PathScope& scope = binding.scope;
    const plan::Element named = scope.element(binding.values.name(alias));
    const bool of_edges = std::holds_alternative<plan::PathEdge>(named);
    plan::Element own = *scope.here();
    if (of_edges && scope.edge()) own = *scope.edge();
    if (const auto* edge = std::get_if<plan::PathEdge>(&own); edge && !of_edges) {
      own = plan::PathNode(edge->neighbor());
    }
    const ElementType& theirs = declaration_of(binding.graph.schema, named);
    const ElementType& ours = declaration_of(binding.graph.schema, own);
    if (&theirs != &ours) {
      fail(ErrorCode::schema, "the alias is of the type {}, but these are of the type {}",
           in_quotes(theirs.name), in_quotes(ours.name));
    }
    return std::pair(named, own);
  });
}

bool bind_row_step(Binding& binding, StepKind kind, const ast::Call& call) {
  switch (kind) {
    case StepKind::where:
      binding.add(plan::Filter{binding.scope.condition(condition_of(call))}, call);
      return true;
    case StepKind::except: {
      const auto [named, own] = bind_excepted(binding, call);
      binding.add(plan::Filter{PathScope::differ(named, own, call.offset)}, call);
      return true;
    }
    case StepKind::dedup:
      binding.add(bind_dedup(binding, call), call);
      return true;
    case StepKind::limit:
      binding.add(plan::Limit{binding.count(Arguments(call, {"n"})["n"], "a limit")}, call);
      return true;
    case StepKind::order_by:
      binding.keeps_shape = false;
      binding.add(bind_order(binding, call), call);
      return true;
    case StepKind::shuffle:
      std::ignore = Arguments(call, {});
      binding.keeps_shape = false;
      binding.add(plan::Shuffle{binding.chain.shuffles++}, call);
      shuffle_before_batch(binding.steps);
      return true;
    default:
      return false;
  }
}

}  // namespace hopyard
