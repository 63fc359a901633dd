#pragma once

#include <hopyard/column.h>
#include <hopyard/elements.h>
#include <hopyard/import.h>
#include <hopyard/subgraph.h>
#include <hopyard/walks.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hopyard {

/// The values of a query's `$name` parameters.
using Params = std::map<std::string, Value, std::less<>>;

namespace detail {
class ResultEngine;
}

/// The answer to one statement. Immutable, cheap to copy and thread-safe.
class Result {
 public:
  using Item = std::variant<Nodes, Edges, Subgraph, Column, Walks>;
  struct Level {
    std::string name;  ///< For people.
    Nodes nodes;
  };

  explicit Result(std::shared_ptr<const detail::ResultEngine> engine)
      : engine_(std::move(engine)) {}

  /// The rows. Those that no step asked for are made on first use. A statement that only writes has
  /// no columns.
  const Table& table() const;
  /// Whether they came with the answer, so that table() costs nothing.
  bool has_table() const;
  std::size_t num_rows() const { return table().empty() ? 0 : table()[0].column.size(); }
  std::vector<std::string> aliases() const;
  /// What an alias names or, failing that, the column of that name. Throws if there is neither.
  Item operator[](std::string_view name) const;
  /// As operator[], and throws unless the item is of that kind.
  Nodes nodes(std::string_view alias) const;
  Edges edges(std::string_view alias) const;
  Subgraph subgraph(std::string_view alias) const;
  Walks walks(std::string_view alias) const;
  /// For a chain that samples nodes hop by hop and does no more: its seeds, then each hop, with a
  /// row for every slot of the level before. Otherwise empty.
  std::vector<Level> tree() const;
  /// Throws if the table has no such column.
  const Column& column(std::string_view name) const;

  /// What a write did, in a line; empty for a read.
  const std::string& message() const;
  /// Present for an IMPORT.
  const std::optional<ImportReport>& report() const;
  /// Replays the statement.
  std::uint64_t seed() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::ResultEngine> engine_;
};

/// The rows as a table for people, at most `max_rows` of them, with control characters escaped.
std::string to_text(const Table& table, std::size_t max_rows = 40);

}  // namespace hopyard
