// The steps that turn paths into rows.
#include <algorithm>

#include "query/language/binder/binding.h"
#include "query/language/binder/element_columns.h"

namespace hopyard {
namespace {

using plan::Fold;

std::string heading(const PathScope& scope, const ast::Expr& expr, std::string_view otherwise) {
  const auto name = scope.column_name(expr);
  if (!name) return std::string(otherwise);
  return name->owner ? *name->owner + '.' + name->column : name->column;
}

void add_column(plan::Values& values, std::string name, plan::PathExpression expression) {
  if (std::ranges::any_of(values.columns, [&](const auto& c) { return c.first == name; })) {
    fail_at(expression.offset, ErrorCode::query, "two columns are named {}", in_quotes(name));
  }
  values.columns.emplace_back(std::move(name), std::move(expression));
}

plan::Values bind_values(const PathScope& scope, const ast::Call& call, bool are_keys = false) {
  plan::Values values;
  for (const ast::Argument& argument : call.arguments) {
    add_column(values, argument.name.value_or(heading(scope, argument.value, argument.text)),
               are_keys ? scope.key(argument.value) : scope.column(argument.value));
  }
  return values;
}

// In an aggregate's result, a name is a key of the group, and paths are read only through folds.
class GroupBinder final : public Names {
 public:
  GroupBinder(const Binding& binding, plan::Values keys) : binding_(binding) {
    for (auto& [name, key] : keys.columns) {
      const std::size_t column = plan_.keys.size();
      add(name, key.offset, [&] { return row_column(inputs_, column, key.expression.type()); });
      plan_.keys.push_back(std::move(key));
    }
  }

  void add_count(Offset offset) {
    add("count", offset, [&] { return folded(Fold::count, "count", nullptr); });
  }

  void add_results(const ast::Call& call) {
    const auto names_function = [&](const ast::Argument& argument) {
      return argument.name ? argument.name == "func"
                           : std::holds_alternative<ast::Literal>(argument.value.form) ||
                                 std::holds_alternative<ast::Parameter>(argument.value.form);
    };
    if (call.arguments.size() == 2 && names_function(call.arguments[1])) return add_one(call);
    if (call.arguments.empty()) fail(ErrorCode::query, "agg needs an aggregate, such as count()");
    for (const ast::Argument& argument : call.arguments) {
      const std::size_t folds = plan_.folds.size();
      add(argument.name.value_or(std::string(argument.text)), argument.offset,
          [&] { return binding_.values.bind(argument.value, *this); });
      if (plan_.folds.size() == folds && inputs_.empty() && !argument.name) {
        fail_at(argument.offset, ErrorCode::query,
                "expected an aggregate, as in agg(\"price\", \"mean\") or agg(top = max(price))");
      }
    }
  }

  plan::Aggregate finish() && { return std::move(plan_); }

  Expression column(const ast::Name& name) override {
    const std::string whole = name.owner ? *name.owner + '.' + name.column : name.column;
    for (std::size_t i = 0; i < plan_.keys.size(); ++i) {
      if (plan_.results.columns[i].first != whole) continue;
      return row_column(inputs_, i, plan_.keys[i].expression.type());
    }
    fail(ErrorCode::query, "{} is no key of the groups; put it in an aggregate, such as mean(...)",
         in_quotes(whole));
  }

  Expression aggregate(const ast::Call& call, Fold fold) override {
    const Arguments arguments(call, {"column"});
    const ast::Expr* value = fold == Fold::count ? arguments.find("column") : &arguments["column"];
    return folded(fold, call.name, value);
  }

 private:
  void add(std::string name, Offset offset, auto bind) {
    inputs_.clear();
    add_column(plan_.results, std::move(name), {blaming(offset, bind), inputs_, offset});
  }

  // agg(column, func)
  void add_one(const ast::Call& call) {
    const Arguments arguments(call, {"column", "func"});
    const ast::Expr& value = arguments["column"];
    const ast::Expr& func = arguments["func"];
    const auto function = binding_.values.one<std::string>(func);
    const Fold fold = blaming(func.offset, [&] { return find_fold(function); });
    std::string name = heading(binding_.scope, value, function);
    for (const auto& key : plan_.results.columns) {
      if (key.first == name) name = function;
    }
    add(std::move(name), value.offset, [&] { return folded(fold, function, &value); });
  }

  Expression folded(Fold fold, std::string_view name, const ast::Expr* value) {
    plan::Aggregate::Folded& own = plan_.folds.emplace_back(fold);
    if (value != nullptr) {
      const bool is_parameter = std::holds_alternative<ast::Parameter>(value->form);
      own.value = is_parameter ? binding_.scope.key(*value) : binding_.scope.column(*value);
    }
    const DataType input = own.value ? own.value->expression.type() : DataType();
    return row_column(inputs_, plan_.keys.size() + plan_.folds.size() - 1,
                      plan::fold_type(fold, input, name));
  }

  const Binding& binding_;
  plan::Aggregate plan_;
  std::vector<plan::PathInput> inputs_;
};

plan::Aggregate bind_aggregate(Binding& binding, StepKind kind, const ast::Call& call) {
  const bool is_grouped = kind == StepKind::group_by;
  if (is_grouped && call.arguments.empty()) fail(ErrorCode::query, "{} needs a column", call.name);
  GroupBinder groups(binding, is_grouped ? bind_values(binding.scope, call, true) : plan::Values());
  const auto own_or_next = [&](StepKind wanted) {
    return kind == wanted ? &call : is_grouped ? binding.calls.accept(wanted) : nullptr;
  };
  if (const ast::Call* agg = own_or_next(StepKind::agg)) {
    blaming(agg->offset, [&] { groups.add_results(*agg); });
  } else {
    if (const ast::Call* count = own_or_next(StepKind::count)) std::ignore = Arguments(*count, {});
    groups.add_count(call.offset);
  }
  return std::move(groups).finish();
}

plan::EmbeddingAgg bind_embedding_agg(const Binding& binding, const ast::Call& call) {
  const PathScope& scope = binding.scope;
  const Arguments arguments(call, {"attr", "func"});
  const ast::Expr& attr = arguments["attr"];
  const plan::Element seed = binding.chain.seed.value_or(*scope.here());
  const std::string_view key = keys_of(seed)[0];
  plan::EmbeddingAgg output{{std::string(key), scope.column_of(seed, key, call.offset)},
                            heading(scope, attr, "embedding"),
                            scope.column(attr)};
  if (const DataType type = output.value.expression.type();
      !type.is_number() && !type.is_vector()) {
    fail_at(attr.offset, ErrorCode::schema, "{} reduces vectors or numbers, not {}", call.name,
            type.name());
  }
  if (output.name == key) output.name = "embedding";
  const auto name = scope.column_name(attr);
  if (const auto* node = std::get_if<plan::PathNode>(&*scope.here());
      node && name && !name->owner) {
    output.stored.emplace(*node, node_column(binding.graph, node->type, name->column));
  }
  output.reduce = binding.choice(arguments, "func", "sum", parse_reduce);
  return output;
}

std::vector<ColumnDef> columns_of(const plan::Values& values) {
  std::vector<ColumnDef> columns;
  columns.reserve(values.columns.size());
  for (const auto& [name, value] : values.columns)
    columns.push_back({name, value.expression.type()});
  return columns;
}

}  // namespace

std::pair<plan::Output, std::vector<ColumnDef>> bind_output(Binding& binding, StepKind kind,
                                                            const ast::Call& call) {
  const auto finish = [&](auto form, std::vector<ColumnDef> columns) {
    return std::pair(plan::Output{std::move(form), call.offset, binding.calls.text_from(call)},
                     std::move(columns));
  };
  if (kind == StepKind::values) {
    plan::Values values = call.arguments.empty() ? binding.all_columns(call.offset)
                                                 : bind_values(binding.scope, call);
    std::vector<ColumnDef> columns = columns_of(values);
    return finish(std::move(values), std::move(columns));
  }
  if (kind == StepKind::embedding_agg) {
    plan::EmbeddingAgg output = bind_embedding_agg(binding, call);
    const DataType reduced{Kind::float32, std::max(output.value.expression.type().dim, 1U)};
    std::vector<ColumnDef> columns = {{output.seed.first, output.seed.second.expression.type()},
                                      {output.name, reduced}};
    return finish(std::move(output), std::move(columns));
  }
  plan::Aggregate aggregate = bind_aggregate(binding, kind, call);
  std::vector<ColumnDef> columns = columns_of(aggregate.results);
  return finish(std::move(aggregate), std::move(columns));
}

}  // namespace hopyard
