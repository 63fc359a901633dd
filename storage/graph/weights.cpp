#include "storage/graph/weights.h"

#include <hwy/contrib/sort/vqsort.h>

#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "storage/model/fail.h"

namespace hopyard {
namespace {

template <class Stored>
void build_trees(const Csr& csr, const StoredColumn& column, const IndexOutput& out) {
  using Leaf = std::conditional_t<std::is_same_v<Stored, float>, float, double>;
  for_each_row_block(csr, [&](const CsrBlock& block, InTurn in_turn) {
    const Buffer<Leaf> leaves = in_row_order<Leaf, Stored>(csr, block, column);
    const std::uint64_t sums_before = SumTree::room_for(block.begin);
    Buffer<double> sums(SumTree::room_for(block.end) - sums_before, 0);
    block.for_each_row([&](std::uint64_t begin, std::uint64_t size) {
      double* own = sums.data() + (SumTree::room_for(begin) - sums_before);
      SumTree tree{.sums = own, .size = size};
      std::get<const Leaf*&>(std::tie(tree.narrow, tree.wide)) = &leaves[begin - block.begin];
      tree.fill_sums(own);
    });
    in_turn([&] {
      out.append(0, leaves);
      out.append(1, sums);
    });
  });
  out.append(0, std::array<Leaf, tree_arity>{});
  out.append(1, std::array<double, tree_arity>{});
}

// Sorts as RankedEdge does, but as 128-bit numbers, which vector instructions can: the key, turned
// round, above the edge index and the rank.
void build_order(const Csr& csr, const StoredColumn& column, const IndexOutput& out) {
  const Weights weights(column);
  for_each_row_block(csr, [&](const CsrBlock& block, InTurn in_turn) {
    Buffer<std::uint32_t> order(block.size(), 0);
    std::vector<hwy::uint128_t> keys;
    block.for_each_row([&](std::uint64_t begin, std::uint64_t size) {
      const int rank_bits = std::bit_width(size - 1);
      require_indexable(size);
      if (rank_bits + std::bit_width(column.size() - 1) > 64) {
        fail(ErrorCode::limit, "a node has {} of {} edges, too many to rank", size, column.size());
      }
      keys.resize(size);
      for (std::uint64_t rank = 0; rank < size; ++rank) {
        if (begin + rank + 48 < block.end) weights.ask(csr.edge(begin + rank + 48));
        const EdgeIndex edge = csr.edge(begin + rank);
        keys[rank].hi = static_cast<std::uint64_t>(weights.order_key(edge)) ^ INT64_MAX;
        keys[rank].lo = edge << rank_bits | rank;
      }
      hwy::VQSort(keys.data(), size, hwy::SortAscending());
      for (std::uint64_t at = 0; at < size; ++at)
        order[begin - block.begin + at] = keys[at].lo & low_bits(rank_bits);
    });
    in_turn([&] { out.append(0, order); });
  });
}

}  // namespace

WeightFaults find_faults(const StoredColumn& column, FunctionRef<bool(std::uint64_t)> counts) {
  const Weights weights(column);
  WeightFaults faults;
  for (std::uint64_t row = 0, size = column.size(); row < size && !faults.for_ranking; ++row) {
    const double weight = weights[row];
    if ((weight >= 0 && weight <= max_weight) || !counts(row)) continue;
    if (!faults.for_drawing) faults.for_drawing = row;
    if (std::isnan(weight)) faults.for_ranking = row;
  }
  return faults;
}

WeightTrees::WeightTrees(Direction direction, std::size_t column, const Placement& place) {
  const Kind kind = direction.table.data().columns[column].type().kind;
  const auto build = kind == Kind::float32   ? build_trees<float>
                     : kind == Kind::float64 ? build_trees<double>
                                             : build_trees<std::int64_t>;
  const std::vector<Bytes>& parts = base_index(
      direction, "sums-" + std::to_string(column), 2, [&](Direction base, const IndexOutput& out) {
        build(base.rows().base(), base.table.data().columns[column], out);
      });
  if (kind == Kind::float32) {
    first_.narrow = reinterpret_cast<const float*>(place(parts[0]));
  } else {
    first_.wide = reinterpret_cast<const double*>(place(parts[0]));
  }
  first_.sums = reinterpret_cast<const double*>(place(parts[1]));
}

const std::uint32_t* weight_order(Direction direction, std::size_t column, const Placement& place) {
  const std::vector<Bytes>& parts = base_index(
      direction, "order-" + std::to_string(column), 1, [&](Direction base, const IndexOutput& out) {
        build_order(base.rows().base(), base.table.data().columns[column], out);
      });
  return reinterpret_cast<const std::uint32_t*>(place(parts[0]));
}

}  // namespace hopyard
