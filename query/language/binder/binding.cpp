#include "query/language/binder/binding.h"

#include <algorithm>

#include "query/language/binder/element_columns.h"
#include "query/language/syntax/expression_parser.h"

namespace hopyard {

void Binding::add(decltype(plan::Step::action) action, const ast::Call& first) {
  if (++chain.steps > max_items) {
    fail_at(first.offset, ErrorCode::limit, "past the limit of {} steps", max_items);
  }
  steps.push_back({std::move(action), first.offset, calls.text_from(first), keeps_shape});
}

plan::Values Binding::all_columns(Offset offset) const {
  constexpr std::size_t most = 4 * max_items;
  plan::Values all = scope.all_columns(offset);
  chain.implied_columns += all.columns.size();
  if (chain.implied_columns <= most) return all;
  fail_at(offset, ErrorCode::limit, "past the limit of {} columns that steps take unnamed", most);
}

std::size_t Binding::count(const ast::Expr& expr, std::string_view what, std::int64_t least) const {
  const auto given = values.one<std::int64_t>(expr);
  if (given >= least) return static_cast<std::size_t>(given);
  fail_at(expr.offset, ErrorCode::argument, "{} is a count{}, not {}", what,
          least == 0 ? "" : " above 0", given);
}

std::vector<std::string> Binding::edge_names(const ast::Expr& expr) const {
  std::vector<std::string> names = values.many<std::string>(expr);
  const auto* written = std::get_if<ast::List>(&expr.form);
  for (std::size_t i = 0; i < names.size(); ++i) {
    blaming(written != nullptr ? written->items[i].offset : expr.offset,
            [&] { find_relation(graph.schema, names[i]); });
  }
  return names;
}

std::size_t Binding::new_alias(const ast::Call& call) {
  const ast::Expr& expr = Arguments(call, {"name"})["name"];
  auto name = values.one<std::string>(expr);
  if (name.empty() || name == "id" || name == edge_owner || name == neighbor_owner) {
    fail_at(expr.offset, ErrorCode::query, "{} cannot be an alias", in_quotes(name));
  }
  std::vector<std::string>& taken = chain.plan.aliases;
  if (std::ranges::contains(taken, name)) {
    fail_at(expr.offset, ErrorCode::query, "the alias {} is taken", in_quotes(name));
  }
  if (taken.size() == max_items) {
    fail_at(expr.offset, ErrorCode::limit, "past the limit of {} aliases", max_items);
  }
  taken.push_back(std::move(name));
  return taken.size() - 1;
}

}  // namespace hopyard
