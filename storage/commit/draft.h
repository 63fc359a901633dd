#pragma once

#include "storage/commit/editor.h"
#include "storage/snapshot/base.h"

namespace hopyard {

/// A new generation being made, for an import, a change of schema, a large transaction or a
/// compaction. Nothing in it is visible or durable until the writer installs it.
class Draft {
 public:
  /// From a version of the generation. `version` is that, or the next.
  Draft(const Base& base, Store& store, Graph from, std::uint64_t version);

  /// Writes a type's rows anew, as they are in `graph`. refresh() then makes them its base.
  void fold(std::uint32_t serial);
  /// Brings the generation into line with the catalogue.
  void refresh();
  /// The same, and goes on from it.
  void move_on(LiveGraph& live);
  /// Folds those of the types that have changes, and goes on from their new bases.
  void settle(LiveGraph& live, std::span<const std::uint32_t> serials);
  /// Runs a transaction on a live graph of the generation, and on those that come of it.
  Commit run(LiveGraph& live, std::span<const Operation> operations);

  /// The one that `graph` is a version of.
  const Generation& generation() const { return next ? *next : *first_; }

  /// Takes all rows out of a table of edges, whose ids are not assigned again.
  void clear(StoredTable& table);
  /// Adds rows after the last of a table that has no changes. Any ids of theirs rise from there.
  void append(StoredTable& table, RowGroup group);

  Graph graph;
  Catalog catalog;
  Change change;
  const Workspace space;
  std::shared_ptr<Generation> next;  ///< As of the last refresh().

 private:
  void alter(const SchemaChange& change_schema);

  const Base& base_;
  SharedGeneration first_;
};

}  // namespace hopyard
