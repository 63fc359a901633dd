#pragma once

#include <hopyard/schema.h>

#include <memory>
#include <string>
#include <vector>

#include "storage/graph/edge_table.h"
#include "storage/graph/id_index.h"
#include "storage/graph/row_index.h"

namespace hopyard {

/// The nodes of one type, by NodeIndex.
struct NodeTable {
  IdIndex ids;
  std::vector<StoredColumn> columns;
  std::shared_ptr<const NodeTable> base;  ///< Null unless this has changes.
  Memo memo;

  /// Holes included.
  std::size_t size() const { return ids.size(); }
};

/// One direction of one edge type. The types are positions in the schema.
struct Relation {
  /// As `edge_type`, for negatives that no edges rule out.
  static constexpr std::uint32_t no_edges = UINT32_MAX;

  std::uint32_t edge_type = 0;
  bool reverse = false;    ///< Never set for an undirected type.
  std::uint32_t from = 0;  ///< The node type whose rows these are.
  std::uint32_t to = 0;    ///< The neighbours' type.
  bool operator==(const Relation&) const = default;
};

/// From "buy" or "~buy". Throws if there is no such edge type.
Relation find_relation(const Schema& schema, std::string_view name);
std::string relation_name(const Schema& schema, Relation relation);

struct Generation;

/// One immutable version of a database. The tables are in the schema's order.
struct Graph {
  std::uint64_t version = 0;
  Schema schema;
  std::vector<std::shared_ptr<const NodeTable>> nodes;
  std::vector<std::shared_ptr<const EdgeTable>> edges;
  Memo memo;  ///< For what depends on more than one table.
  /// Keeps the files that the tables come from.
  std::shared_ptr<const Generation> generation;
  bool is_view = false;

  Direction direction(Relation relation) const {
    return {*edges[relation.edge_type], relation.reverse};
  }
  const Rows& rows(Relation relation) const { return direction(relation).rows(); }
};

}  // namespace hopyard
