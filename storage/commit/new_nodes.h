#pragma once

#include "storage/graph/graph.h"
#include "storage/model/columns.h"

namespace hopyard {

/// Numbers the ids that one commit adds to a node type, after those that it has.
class NewNodes {
 public:
  NewNodes(const Graph& graph, std::size_t type);

  std::size_t size() const { return ids_.size(); }
  /// Valid until the next add().
  Column ids() const { return ids_.view(); }

  /// The same number each time for the same id, which the type does not have yet.
  NodeIndex add(const Column& ids, std::size_t row);
  /// Asks for the memory that add() will read first.
  void expect(const Column& ids, std::size_t row) const;
  /// `found`, with the number of each id that is no node there but has been added.
  Array<NodeIndex> complete(const Column& ids, const Array<NodeIndex>& found) const;

 private:
  std::size_t find_or_add(const Column& ids, std::size_t row);

  std::string name_;
  std::size_t first_;
  ColumnBuilder ids_;
  Buffer<std::uint64_t> slots_;  // Of IdSlots; empty while the ids are consecutive.
};

}  // namespace hopyard
