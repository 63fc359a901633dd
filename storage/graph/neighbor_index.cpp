#include "storage/graph/neighbor_index.h"

#include <hwy/contrib/sort/vqsort.h>

#include <array>

namespace hopyard {

NeighborIndex::NeighborIndex(Direction direction, const Placement& place) {
  const auto build = [](Direction base, const IndexOutput& out) {
    const Csr& csr = base.rows().base();
    for_each_row_block(csr, [&](const CsrBlock& block, InTurn in_turn) {
      Buffer<std::uint32_t> keys(block.size(), 0);
      Buffer<std::uint32_t> ranks(block.size(), 0);
      Buffer<std::uint64_t> pairs;
      block.for_each_row([&](std::uint64_t begin, std::uint64_t size) {
        require_indexable(size);
        pairs.resize(size);
        for (std::uint64_t rank = 0; rank < size; ++rank) {
          pairs[rank] = std::uint64_t{mix32(csr.neighbors[begin + rank])} << 32 | rank;
        }
        hwy::VQSort(pairs.data(), size, hwy::SortAscending());
        for (std::uint64_t at = 0; at < size; ++at) {
          keys[begin - block.begin + at] = static_cast<std::uint32_t>(pairs[at] >> 32);
          ranks[begin - block.begin + at] = static_cast<std::uint32_t>(pairs[at]);
        }
      });
      in_turn([&] {
        out.append(0, keys);
        out.append(1, ranks);
      });
    });
    out.append(0, std::array<std::uint32_t, window>{});
  };
  const std::vector<Bytes>& kept = base_index(direction, "neighbors", 2, build);
  keys_ = place(kept[0].as<std::uint32_t>());
  ranks_ = place(kept[1].as<std::uint32_t>());
  const Rows& rows = direction.rows();
  base_size_ = rows.base().neighbors.size();
  appended_ = place(rows.appended().neighbors);
  chains_ = place(rows.appended().chains);
}

void NeighborIndex::for_each_pair(const RowView& view, std::span<const NodeIndex> from,
                                  std::span<const NodeIndex> to,
                                  FunctionRef<void(std::size_t, const Row&)> use) const {
  std::array<std::uint64_t, 256> positions;
  for (std::size_t first = 0; first < from.size(); first += positions.size()) {
    const std::size_t count = std::min(positions.size(), from.size() - first);
    read_rows(view, from.subspan(first, count), [&](std::size_t i, const Row& row) {
      positions[i] = likely_position(row, to[first + i]);
    });
    ask({positions.data(), count});
    prefetch_each(ranks_, count, [&](std::size_t i) { return positions[i] + window / 2; });
    for (std::size_t i = first; i < first + count; ++i) use(i, view.row(from[i]));
  }
}

}  // namespace hopyard
