#include <hopyard/result.h>

#include "query/api/access.h"
#include "query/api/hosts.h"
#include "storage/model/fail.h"
#include "storage/model/overloaded.h"

namespace hopyard {

struct detail::ResultState : Answer {};

namespace {

const Column& find_column(const Table& table, std::string_view what, std::string_view name,
                          std::span<const std::string> aliases) {
  const auto found = std::ranges::find(table, name, &NamedColumn::name);
  if (found != table.end()) return found->column;
  std::vector<std::string_view> known(aliases.begin(), aliases.end());
  for (const NamedColumn& column : table) known.push_back(column.name);
  fail(ErrorCode::schema, "the result has {}", no_such(what, name, known));
}

template <class T>
T item_as(const Result& result, std::string_view alias, std::string_view kind) {
  Result::Item item = result[alias];
  if (!std::holds_alternative<T>(item)) {
    fail(ErrorCode::argument, "{} does not name {}", in_quotes(alias), kind);
  }
  return std::get<T>(std::move(item));
}

}  // namespace

Result detail::make_result(Answer answer) {
  return Access::make<Result>(std::make_shared<ResultState>(std::move(answer)));
}

const Table& Result::table() const { return state_->run ? state_->run->table() : state_->rows; }

std::vector<std::string> Result::aliases() const {
  return state_->run ? state_->run->chain().aliases : std::vector<std::string>();
}

Result::Item Result::operator[](std::string_view name) const {
  const auto& backend = state_->backend;
  std::span<const std::string> names;
  if (state_->run) names = state_->run->chain().aliases;
  const auto alias = std::ranges::find(names, name);
  if (alias == names.end()) return find_column(table(), "alias or column", name, names);
  const Overloaded make{
      [&](NodeSelection nodes) -> Item { return detail::make_nodes(backend, std::move(nodes)); },
      [&](EdgeSelection edges) -> Item {
        const auto as_given = [](auto& own) {
          return detail::SelectedEdges::Which(std::move(own));
        };
        return detail::make_edges(backend, edges.relation, std::visit(as_given, edges.which),
                                  std::move(edges.shape), edges.arrives);
      },
      [&](SampledSubgraph sampled) -> Item {
        return detail::make_subgraph(backend, std::move(sampled), seed());
      },
      [&](SampledWalks walks) -> Item {
        return detail::make_walks(backend, std::move(walks.plan), std::move(walks.index), seed());
      }};
  return std::visit(make, state_->run->alias(alias - names.begin()));
}

std::vector<Result::Level> Result::tree() const {
  std::vector<Level> levels;
  if (!state_->run) return levels;
  for (auto& [name, nodes] : state_->run->tree()) {
    levels.push_back({std::move(name), detail::make_nodes(state_->backend, std::move(nodes))});
  }
  return levels;
}

Edges Result::edges(std::string_view alias) const { return item_as<Edges>(*this, alias, "edges"); }

Walks Result::walks(std::string_view alias) const { return item_as<Walks>(*this, alias, "walks"); }

Nodes Result::nodes(std::string_view alias) const { return item_as<Nodes>(*this, alias, "nodes"); }

Subgraph Result::subgraph(std::string_view alias) const {
  return item_as<Subgraph>(*this, alias, "a subgraph");
}

const Column& Result::column(std::string_view name) const {
  return find_column(table(), "column", name, {});
}

const std::string& Result::message() const { return state_->message; }

const std::optional<ImportReport>& Result::report() const { return state_->report; }

std::uint64_t Result::seed() const { return state_->seed; }

}  // namespace hopyard
