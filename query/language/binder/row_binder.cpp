#include "query/language/binder/row_binder.h"

#include "query/language/binder/chain_binder.h"
#include "query/language/binder/steps.h"
#include "storage/model/cast.h"
#include "storage/model/columns.h"
#include "storage/model/take.h"
#include "storage/model/value.h"

namespace hopyard {
namespace {

struct Cell {
  Column values;
  bool is_for_all;  // Of the rows that its map gives.
};

Cell bind_cell(const ColumnDef& column, const ast::Expr& expr, const ExpressionBinder& values) {
  const Value given = values.constant(expr);
  if (std::holds_alternative<std::monostate>(given)) return {null_column(column.type, 1), true};
  const auto* list = std::get_if<Column>(&given);
  const Column source = list != nullptr ? list->to_host() : column_of({&given, 1});
  const bool spreads = list != nullptr && column.type.is_vector() && source.type().is_number();
  const auto refuse = [&](std::size_t row, Verdict verdict) {
    fail(ErrorCode::data, "{} is {}, and cannot be {}: {}", in_quotes(column.name),
         column.type.name(), spreads ? "this list" : in_quotes(source.text(row)),
         describe(verdict));
  };
  if (!spreads) return {cast(source, column.type, {}, refuse), list == nullptr};
  const std::size_t size = source.size();
  const std::size_t rows = size % column.type.dim == 0 ? size / column.type.dim : 1;
  return {cast_lists(Lists::of_length(rows == 1 ? size : column.type.dim, rows, source, {}),
                     column.type, refuse),
          rows == 1};
}

Table bind_map(const ast::Expr& expr, std::string_view type, std::span<const ColumnDef> wanted,
               std::size_t keys, const ExpressionBinder& values) {
  const auto* map = std::get_if<ast::Map>(&expr.form);
  if (map == nullptr) fail_at(expr.offset, ErrorCode::query, "expected a map of columns");
  std::vector<Cell> cells;
  std::optional<std::size_t> rows;
  for (const ast::Argument& entry : map->entries) {
    const auto column = std::ranges::find(wanted, *entry.name, &ColumnDef::name);
    if (column == wanted.end()) {
      std::vector<std::string_view> known;
      for (const ColumnDef& own : wanted) known.push_back(own.name);
      fail_at(entry.offset, ErrorCode::schema, "{} has {}", in_quotes(type),
              no_such("column", *entry.name, known));
    }
    cells.push_back(
        blaming(entry.value.offset, [&] { return bind_cell(*column, entry.value, values); }));
    if (column < wanted.begin() + static_cast<std::ptrdiff_t>(keys) && !cells.back().is_for_all) {
      rows = cells.back().values.size();
    }
  }
  for (const ColumnDef& key : wanted.first(keys)) {
    if (std::ranges::contains(map->entries, std::optional(key.name), &ast::Argument::name))
      continue;
    fail_at(expr.offset, ErrorCode::query, "the map needs {}", in_quotes(key.name));
  }
  const Buffer<NodeIndex> zeros(rows.value_or(1), 0);
  Table table;
  for (const auto& [entry, cell] : std::views::zip(map->entries, cells)) {
    if (!cell.is_for_all && cell.values.size() != zeros.size()) {
      fail_at(entry.value.offset, ErrorCode::argument, "there are {} values here, for {} rows",
              cell.values.size(), zeros.size());
    }
    table.push_back(
        {*entry.name, cell.is_for_all ? take(cell.values, std::span(zeros)) : cell.values});
  }
  return table;
}

}  // namespace

std::vector<Table> bind_rows(const ast::Expr& rows, std::string_view type,
                             std::span<const ColumnDef> wanted, std::size_t keys,
                             const ExpressionBinder& values) {
  const auto* list = std::get_if<ast::List>(&rows.form);
  std::vector<Table> tables;
  std::vector<ColumnBuilder> builders;
  const auto finish_table = [&] {
    for (std::size_t i = 0; i < builders.size(); ++i)
      tables.back()[i].column = builders[i].finish();
    builders.clear();
  };
  for (const ast::Expr& map : list != nullptr ? std::span(list->items) : std::span(&rows, 1)) {
    const Table own = bind_map(map, type, wanted, keys, values);
    if (tables.empty() ||
        !std::ranges::equal(own, tables.back(), {}, &NamedColumn::name, &NamedColumn::name)) {
      finish_table();
      tables.push_back(own);
      for (const NamedColumn& named : own) builders.emplace_back(named.column.type());
    }
    for (auto [builder, named] : std::views::zip(builders, own)) builder.append(named.column);
  }
  finish_table();
  return tables;
}

plan::Chain bind_change(std::shared_ptr<const ast::Script> script, const ast::Change& change,
                        const Graph& graph, const Schema& target, const ExpressionBinder& values) {
  bool has_ended = false;
  const auto ending = [&](const PathScope& scope) {
    has_ended = true;
    const plan::Element& here = *scope.here();
    const std::string_view key = keys_of(here)[0];
    const auto target_type = [&]() -> const ElementType& {
      const std::string& name = declaration_of(graph.schema, here).name;
      if (key == "id") return target.nodes[target.node_type(name)];
      return target.edges[target.edge_type(name)];
    };
    plan::Values rows;
    rows.columns.emplace_back(key, scope.column_of(here, key, change.chain.calls[0].offset));
    for (const ast::Argument& assignment : change.assignments) {
      if (std::ranges::contains(keys_of(here), *assignment.name)) {
        fail_at(assignment.offset, ErrorCode::schema, "{} cannot be changed", *assignment.name);
      }
      blaming(assignment.offset, [&] { target_type().column(*assignment.name); });
      rows.columns.emplace_back(*assignment.name, scope.expression(assignment.value));
    }
    return rows;
  };
  plan::Chain chain = bind_chain(std::move(script), change.chain, graph, values, ending);
  if (!has_ended) {
    fail_at(chain.stages[0].output.offset, ErrorCode::query,
            "this gives rows, but a change needs the nodes or edges themselves");
  }
  if (const ast::Call& last = change.chain.calls.back(); kind_of(last) == StepKind::each) {
    fail_at(last.offset, ErrorCode::query,
            "paths still end where each began; change the ends of each branch in a statement of "
            "its own");
  }
  return chain;
}

ImportOptions bind_options(std::span<const ast::Argument> arguments,
                           const ExpressionBinder& values) {
  ImportOptions options;
  const auto set = [&](const std::string& name, const ast::Argument& argument) {
    blaming(argument.offset, [&] { options.set(name, values.constant(argument.value)); });
  };
  for (const ast::Argument& argument : arguments) {
    if (!argument.name) {
      fail_at(argument.offset, ErrorCode::query, "an option needs a name, as in on_error = 'skip'");
    }
    if (const auto* map = std::get_if<ast::Map>(&argument.value.form)) {
      for (const ast::Argument& entry : map->entries)
        set(*argument.name + '.' + *entry.name, entry);
    } else {
      set(*argument.name, argument);
    }
  }
  return options;
}

}  // namespace hopyard
