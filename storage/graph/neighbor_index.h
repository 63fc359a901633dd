// Finds a neighbour in a row. Each base span is sorted by a one-to-one hash of the neighbour, so
// the hash itself says about where to look, and most searches read one or two cache lines. An
// appended span is scanned, or has a hash table.
#pragma once

#include <algorithm>

#include "storage/graph/row_index.h"

namespace hopyard {

class NeighborIndex {
 public:
  static constexpr std::uint64_t no_rank = ~std::uint64_t{0};

  /// For rows that are all empty.
  NeighborIndex() = default;
  explicit NeighborIndex(Direction direction, const Placement& place = {});

  /// The first position that a search will most likely read.
  static std::uint64_t likely_position(const Row& row, NodeIndex neighbor) {
    return row.base_begin + window_begin(mix32(neighbor), row.base_size);
  }
  /// Asks for the memory that searches from these positions will most likely read.
  void ask(std::span<const std::uint64_t> positions) const {
    for (const std::uint64_t position : positions) {
      for (std::uint64_t at = 0; at <= window; at += window / 2) prefetch(keys_, position + at);
    }
  }
  /// Calls use(i) for each of the rows, once what any search of it reads is on its way, as far as
  /// the row is short.
  template <class Use>
  void with_rows(std::span<const Row> rows, Use use) const {
    prefetch_each(keys_, rows.size(), [&](std::size_t i) { return rows[i].base_begin; });
    const auto ask = [&](std::size_t i) {
      if (appended_ != nullptr) prefetch(appended_, rows[i].appended_begin - base_size_);
      prefetch_span(keys_ + rows[i].base_begin, std::max(rows[i].base_size, window) + 1);
    };
    for_each_ahead<8>(0, rows.size(), ask, use);
  }

  /// Calls use(i, row) for each i, with the row of from[i], once a search of it for to[i] is on its
  /// way.
  void for_each_pair(const RowView& view, std::span<const NodeIndex> from,
                     std::span<const NodeIndex> to,
                     FunctionRef<void(std::size_t, const Row&)> use) const;

  HOPYARD_PORTABLE bool contains(const Row& row, NodeIndex neighbor) const {
    if (row.skipped != 0) return first_rank(row, neighbor) != no_rank;
    bool found = find(row.base_begin, row.base_size, mix32(neighbor)) != row.base_size;
    search_appended(row, neighbor, [&](std::uint64_t) {
      found = true;
      return false;
    });
    return found;
  }

  /// Calls visit(rank) for the row's edges to the neighbour, in rising order, while it gives true.
  template <class Visit>
  HOPYARD_PORTABLE void for_each_rank(const Row& row, NodeIndex neighbor, Visit visit) const {
    const std::uint32_t key = mix32(neighbor);
    const std::uint64_t begin = row.base_begin - row.skipped;
    const std::uint64_t size = row.base_size + row.skipped;
    for (std::uint64_t at = find(begin, size, key); at < size && keys_[begin + at] == key; ++at) {
      const std::uint64_t rank = std::uint64_t{ranks_[begin + at]} - row.skipped;
      if (rank < row.base_size && !visit(rank)) return;
    }
    search_appended(row, neighbor, visit);
  }

  /// The rank of the earliest edge to the neighbour, or no_rank.
  HOPYARD_PORTABLE std::uint64_t first_rank(const Row& row, NodeIndex neighbor) const {
    std::uint64_t first = no_rank;
    for_each_rank(row, neighbor, [&](std::uint64_t rank) {
      first = rank;
      return false;
    });
    return first;
  }

 private:
  // This many keys are compared at once. The array has as many spare.
  static constexpr std::uint64_t window = 32;

  HOPYARD_PORTABLE static std::uint64_t window_begin(std::uint32_t key, std::uint64_t size) {
    const std::uint64_t guess = key * size >> 32;
    return std::min(std::max(guess, window / 2) - window / 2, size > window ? size - window : 0);
  }

  // The first place in the span that has the key, or `size`.
  HOPYARD_PORTABLE std::uint64_t find(std::uint64_t begin, std::uint64_t size,
                                      std::uint32_t key) const {
    if (size == 0) return 0;
    const std::uint32_t* keys = keys_ + begin;
    const std::uint64_t first = window_begin(key, size);
    const auto width = static_cast<std::int32_t>(size < window ? size : window);
    std::uint32_t smaller = 0;
#ifndef __CUDACC__
#pragma GCC unroll 1  // So that it is vectorised rather than unrolled.
#endif
    for (std::int32_t i = 0; i < std::int32_t{window}; ++i) {
      smaller += static_cast<unsigned>(keys[first + i] < key) & static_cast<unsigned>(i < width);
    }
    const std::uint32_t* found = keys + first + smaller;
    if ((smaller == 0) & (first != 0)) [[unlikely]] {
      found = std::lower_bound(keys, found, key);
    } else if ((smaller == window) & (first + window < size)) [[unlikely]] {
      found = std::lower_bound(found, keys + size, key);
    }
    return *found == key ? found - keys : size;
  }

  template <class Visit>
  HOPYARD_PORTABLE void search_appended(const Row& row, NodeIndex neighbor, Visit visit) const {
    const auto size = static_cast<std::uint32_t>(row.appended_size());
    if (size == 0) return;
    const NodeIndex* own = appended_ + (row.appended_begin - base_size_);
    const std::uint32_t* next = nullptr;
    std::uint32_t at = 1;
    if (size > AppendedRows::longest_scanned) {
      const std::uint32_t* table = chains_ + own[-1];
      at = read_shared(table[1 + (mix32(neighbor) & table[0])]);
      next = table + 2 * (std::uint64_t{table[0]} + 1);
    }
    for (; at - 1 < size; at = next != nullptr ? read_shared(next[at]) : at + 1) {
      if (own[at - 1] == neighbor && !visit(row.base_size + at - 1)) return;
    }
  }

  const std::uint32_t* keys_ = nullptr;
  const std::uint32_t* ranks_ = nullptr;  // Within the span.
  std::uint64_t base_size_ = 0;
  const NodeIndex* appended_ = nullptr;
  const std::uint32_t* chains_ = nullptr;
};

}  // namespace hopyard
