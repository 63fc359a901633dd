#include <hopyard/engine.h>

#include "storage/model/fail.h"

namespace hopyard {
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

const Table& Result::table() const { return engine_->table(); }

bool Result::has_table() const { return engine_->has_table(); }

std::vector<std::string> Result::aliases() const {
  return std::ranges::to<std::vector>(engine_->aliases());
}

Result::Item Result::operator[](std::string_view name) const {
  const std::span<const std::string> names = engine_->aliases();
  const auto alias = std::ranges::find(names, name);
  if (alias == names.end()) return find_column(table(), "alias or column", name, names);
  return engine_->item(alias - names.begin());
}

std::vector<Result::Level> Result::tree() const { return engine_->tree(); }

Edges Result::edges(std::string_view alias) const { return item_as<Edges>(*this, alias, "edges"); }

Walks Result::walks(std::string_view alias) const { return item_as<Walks>(*this, alias, "walks"); }

Nodes Result::nodes(std::string_view alias) const { return item_as<Nodes>(*this, alias, "nodes"); }

Subgraph Result::subgraph(std::string_view alias) const {
  return item_as<Subgraph>(*this, alias, "a subgraph");
}

const Column& Result::column(std::string_view name) const {
  return find_column(table(), "column", name, {});
}

const std::string& Result::message() const { return engine_->message; }

const std::optional<ImportReport>& Result::report() const { return engine_->report; }

std::uint64_t Result::seed() const { return engine_->seed; }

}  // namespace hopyard
