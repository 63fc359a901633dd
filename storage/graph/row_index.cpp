#include "storage/graph/row_index.h"

#include "storage/model/columns.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

void count_arrivals(std::span<const NodeIndex> neighbors, std::span<std::int64_t> counts,
                    int step) {
  for_each_ahead<far_ahead>(
      0, neighbors.size(), [&](std::size_t i) { prefetch(counts.data(), neighbors[i]); },
      [&](std::size_t i) {
        if (neighbors[i] < counts.size()) counts[neighbors[i]] += step;
      });
}

}  // namespace

void require_indexable(std::uint64_t row_size) {
  if (row_size > max_indexed_row) {
    fail(ErrorCode::limit, "a node has {} edges, past the limit of {} for this call", row_size,
         max_indexed_row);
  }
}

const std::vector<Bytes>& base_index(Direction direction, std::string_view index, std::size_t count,
                                     FunctionRef<void(Direction, const IndexOutput&)> build) {
  const Direction base = direction.base();
  const std::string name = base.name(index);
  return base.table.memo().get(name, [&] {
    return load_index(base.table.store(), name, count,
                      [&](const IndexOutput& out) { build(base, out); });
  });
}

void for_each_row_block(const Csr& csr, FunctionRef<void(const CsrBlock&, InTurn)> visit) {
  constexpr std::uint64_t block_size = 65536;
  const std::span<const std::uint64_t> offsets = csr.offsets;
  const std::uint64_t size = offsets.empty() ? 0 : csr.neighbors.size();
  // Whatever the offsets of a damaged file say, each position is in one block.
  std::vector<std::pair<std::size_t, std::uint64_t>> starts = {{0, 0}};
  while (starts.back().second < size) {
    const auto [row, begin] = starts.back();
    const auto next = std::lower_bound(offsets.begin() + static_cast<std::ptrdiff_t>(row),
                                       offsets.end() - 1, begin + block_size);
    starts.emplace_back(next - offsets.begin(),
                        std::min(std::max(*next, begin + block_size), size));
  }
  parallel_in_order(starts.size() - 1, 1, [&](std::size_t i, std::size_t, InTurn in_turn) {
    const auto [row, begin] = starts[i];
    const auto [next_row, end] = starts[i + 1];
    visit({offsets.subspan(row, next_row - row + 1), begin, end}, in_turn);
  });
}

ByPosition<std::int64_t> row_times(Direction direction, const Placement& place) {
  const auto build = [](Direction base, const IndexOutput& out) {
    const EdgeData& data = base.table.data();
    const Csr& csr = base.rows().base();
    for_each_row_block(csr, [&](const CsrBlock& block, InTurn in_turn) {
      const auto times =
          in_row_order<std::int64_t, std::int64_t>(csr, block, data.columns[*data.time_column]);
      in_turn([&] { out.append(0, times); });
    });
  };
  const std::vector<Bytes>& kept = base_index(direction, "times", 1, build);
  const Rows& rows = direction.rows();
  return {place(kept[0].as<std::int64_t>()), place(rows.appended().times),
          rows.base().neighbors.size()};
}

const StoredColumn& in_degrees(Direction direction) {
  const auto zeros = [](Direction of) {
    const EdgeData& data = of.table.data();
    return Buffer<std::int64_t>(of.reverse ? data.src_nodes : data.dst_nodes, 0);
  };
  return direction.table.memo().get(direction.name("degrees"), [&]() -> StoredColumn {
    const auto build = [&](Direction base, const IndexOutput& out) {
      Buffer<std::int64_t> counts = zeros(base);
      count_arrivals(base.rows().base().neighbors, counts, 1);
      out.append(0, counts);
    };
    const std::vector<Bytes>& kept = base_index(direction, "arrivals", 1, build);
    const Rows& rows = direction.rows();
    if (!rows.has_changed()) return to_column({}, kept[0].as<std::int64_t>());
    Buffer<std::int64_t> counts = zeros(direction);
    std::ranges::copy(kept[0].as<std::int64_t>(), counts.data());
    const RowView& base = direction.base().rows().view();
    rows.view().spans.for_each([&](NodeIndex node, const std::uint32_t* span) {
      if (span[SpanWords::skipped] == 0) return;
      const Row old = base.row(node);
      count_arrivals(
          {base.neighbors.base + old.base_begin, old.size - rows.view().row(node).base_size},
          counts, -1);
    });
    count_arrivals(rows.neighbors_at(rows.appended_positions()), counts, 1);
    return to_column({}, counts.finish());
  });
}

}  // namespace hopyard
