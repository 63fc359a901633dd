#pragma once

#include <hopyard/transaction.h>

#include <functional>
#include <variant>

#include "storage/commit/given_rows.h"
#include "storage/snapshot/damage.h"
#include "storage/snapshot/generation.h"

namespace hopyard {

/// One call of a transaction.
struct RowChange {
  /// Where the rows' keys were read. What has gone since is passed over, even if its key is in use.
  struct Found {
    std::uint32_t serial = 0;  ///< Of the type.
    Array<NodeIndex> nodes;    ///< For each row; empty for edges, whose ids are never used again.
  };

  GivenRows rows;
  OnMissing on_missing = OnMissing::error;
  Duplicates duplicates = Duplicates::keep;
  std::optional<Found> found;
};
using SchemaChange = std::function<void(Catalog&)>;
using Operation = std::variant<RowChange, SchemaChange>;

/// Checks changes against a live graph, and applies them to it as edits that are not kept yet.
class Editor {
 public:
  /// The graph is of the generation.
  Editor(LiveGraph& live, const Generation& generation)
      : live_(live), generation_(generation), catalog_(generation.catalog()) {}

  /// If it throws, some of its edits may have been applied.
  void run(const RowChange& change);

  std::vector<Edit> edits;
  std::vector<Array<std::int64_t>> edge_ids;  ///< As in Commit.

 private:
  // In edit_nodes.cpp.
  void upsert_nodes(const GivenRows& rows, const RowChange& change);
  void delete_nodes(const GivenRows& rows, const RowChange& change);
  Array<NodeIndex> find_given(std::size_t type, const Column& ids, const RowChange& change);
  // In edit_edges.cpp.
  void add_edges(const GivenRows& rows, OnMissing on_missing, Duplicates duplicates);
  void change_edges(const GivenRows& rows, OnMissing on_missing);
  void remove_edges(std::size_t type, Buffer<EdgeIndex> edges);
  void remove_edges_of(std::size_t node_type, std::span<const NodeIndex> nodes);

  /// With the edits so far.
  const Graph& graph();
  Array<NodeIndex> find_nodes(std::size_t type, const Column& ids);
  /// For reading its rows.
  const EdgeTable& searched_edges(std::size_t type);
  void apply(Edit edit);
  /// The picked rows of the columns from `first` on.
  static std::vector<std::optional<Column>> pick(const GivenRows& rows, std::size_t first,
                                                 std::span<const NodeIndex> picked);
  /// The distinct values of a STRING label in the picked rows, if they have any.
  static std::optional<Column> labels_of(const GivenRows& rows, const ElementType& type,
                                         std::span<const NodeIndex> picked);
  /// For a message.
  static std::string id_text(const Column& ids, std::size_t row);

  LiveGraph& live_;
  const Generation& generation_;
  const Catalog& catalog_;
  Graph graph_;
  bool is_stale_ = true;
};

}  // namespace hopyard
