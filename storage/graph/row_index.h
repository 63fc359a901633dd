// Indexes that hold something for each position of one direction's rows. Those over the base
// are built on first use, and kept in its store.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/graph/edge_table.h"
#include "storage/model/column_view.h"
#include "storage/model/parallel.h"
#include "storage/model/prefetch.h"

namespace hopyard {

/// One direction of an edge table.
struct Direction {
  const EdgeTable& table;
  bool reverse;

  const Rows& rows() const { return table.rows(reverse); }
  Direction base() const { return {table.base(), reverse}; }
  /// What an index of this direction is kept under.
  std::string name(std::string_view index) const {
    return (reverse ? "in-" : "out-") + std::string(index);
  }
};

/// Indexes hold ranks in 32 bits.
inline constexpr std::uint64_t max_indexed_row = UINT32_MAX;

/// Throws ErrorCode::limit for a row of more than max_indexed_row edges.
void require_indexable(std::uint64_t row_size);

/// The `count` arrays of an index over the base rows, which `build` makes unless they are kept.
const std::vector<Bytes>& base_index(Direction direction, std::string_view index, std::size_t count,
                                     FunctionRef<void(Direction base, const IndexOutput&)> build);

/// Consecutive rows, and their positions.
struct CsrBlock {
  std::uint64_t size() const { return end - begin; }

  /// Calls visit(first position, size) for each row that is not empty.
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
      const std::uint64_t first = std::max(offsets[row], begin);
      const std::uint64_t last = std::min(offsets[row + 1], end);
      if (first < last) visit(first, last - first);
    }
  }

  std::span<const std::uint64_t> offsets;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Visits blocks that cover every position, on all threads, as parallel_in_order does. A block is
/// small, apart from its last row.
void for_each_row_block(const Csr& csr, FunctionRef<void(const CsrBlock&, InTurn)> visit);

/// The value of the edge at each position of the block, with 0 for null.
template <class T, class Stored>
Buffer<T> in_row_order(const Csr& csr, const CsrBlock& block, const StoredColumn& column) {
  Buffer<T> out(block.size());
  const ColumnView values(column);
  for_each_ahead<far_ahead>(
      block.begin, block.end,
      [&](std::size_t at) { prefetch(values.base.values, csr.edge(at) * sizeof(Stored)); },
      [&](std::size_t at) {
        out[at - block.begin] = static_cast<T>(values.value_or<Stored>(csr.edge(at), 0));
      });
  return out;
}

/// The TIME of each position, for a table that has one.
ByPosition<std::int64_t> row_times(Direction direction, const Placement& place = {});

/// How many edges lead to each node, as an INT column. Later nodes have none.
const StoredColumn& in_degrees(Direction direction);

}  // namespace hopyard
