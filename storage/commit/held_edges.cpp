// Rows are numbered from the first existing edge on. Both sorts are those of build_csr, which keeps
// to the memory limit.
#include "storage/commit/held_edges.h"

#include <bit>
#include <ranges>

#include "storage/graph/build_csr.h"
#include "storage/model/arrays.h"
#include "storage/model/columns.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

// value(0) to value(size - 1), in a spool.
Array<NodeIndex> spool_nodes(const Workspace& space, std::size_t size, auto value) {
  const std::unique_ptr<Spool> spool = space.make_spool();
  for (std::size_t first = 0; first < size; first += 8 * max_chunk_rows) {
    spool->append(
        tabulate<NodeIndex>(std::min(8 * max_chunk_rows, size - first), [&](std::size_t i) {
          return value(first + i);
        }).template as<std::byte>());
  }
  return spool->read().as<NodeIndex>();
}

}  // namespace

HeldEdges::HeldEdges(const EdgeTable* existing, const EdgeType& declared, bool has_ids,
                     const Workspace& space)
    : existing_(existing), declared_(declared), has_ids_(has_ids), space_(space) {
  while (rows_ < existing_rows_) {
    const EdgeData& data = existing->data();
    const std::size_t count = std::min(max_chunk_rows, existing_rows_ - rows_);
    add_ends({.src = data.src.slice(rows_, count),
              .dst = data.dst.slice(rows_, count),
              .ids = tabulate<std::int64_t>(
                  count, [&, ids = data.ids.view()](std::size_t i) { return ids.id(rows_ + i); })});
  }
  for (const ColumnDef& column : declared.columns)
    widest_row_ += std::max(column.type.width(), 8UZ);
}

void HeldEdges::add_ends(const RowGroup& group) {
  src_spool_->append(group.src.as<std::byte>());
  dst_spool_->append(group.dst.as<std::byte>());
  id_spool_->append(group.ids.as<std::byte>());
  rows_ += group.src.size();
}

void HeldEdges::claim_ids(std::span<const std::int64_t> ids,
                          FunctionRef<void(std::size_t)> refuse) {
  if (ids.empty()) return;
  const auto claim = [&](std::int64_t id) {
    std::uint64_t& word = (*claimed_)[id / 64];
    return (std::exchange(word, word | bit(id)) & bit(id)) == 0;
  };
  const bool rise =
      ids[0] > greatest_id_ && std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end();
  if (!rise && !claimed_) {
    claimed_.emplace();
    const Array<std::int64_t> earlier = id_spool_->read().as<std::int64_t>();
    for (const std::int64_t id : std::span(earlier).subspan(existing_rows_)) claim(id);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if ((existing_ != nullptr && existing_->find(ids[i]) != no_edge) ||
        (claimed_ && !claim(ids[i]))) {
      refuse(i);
    } else {
      least_id_ = std::min(least_id_, ids[i]);
      greatest_id_ = std::max(greatest_id_, ids[i]);
    }
  }
}

void HeldEdges::add(const RowGroup& group) {
  if (group.src.empty()) return;
  batch_starts_.push_back(rows_);
  add_ends(group);
  column_spool_.add(group.columns);
  std::size_t bytes = 0;
  for (const Column& column : group.columns) bytes += byte_size(column);
  widest_row_ = std::max(widest_row_, bytes / group.src.size());
}

std::uint64_t HeldEdges::drop_duplicates(Duplicates duplicates, std::array<std::size_t, 2> nodes) {
  const Array<NodeIndex> src = src_spool_->read().as<NodeIndex>();
  const Array<NodeIndex> dst = dst_spool_->read().as<NodeIndex>();
  Array<NodeIndex> from = src;
  Array<NodeIndex> to = dst;
  if (declared_.undirected) {
    from = spool_nodes(space_, rows_, [&](std::size_t i) { return std::min(src[i], dst[i]); });
    to = spool_nodes(space_, rows_, [&](std::size_t i) { return std::max(src[i], dst[i]); });
  }
  const Csr csr = build_csr({from, to}, nodes[0], space_);
  dropped_ = Buffer<std::uint64_t>(words_for(rows_), 0);
  Buffer<NodeIndex> seen_from(nodes[1], no_node);
  std::uint64_t count = 0;
  const bool keeps_first = duplicates == Duplicates::first;
  for (std::size_t node = 0; node < nodes[0]; ++node) {
    if (node % 4096 == 0) Watched::check();
    const std::uint64_t begin = csr.offsets[node];
    const std::uint64_t end = csr.offsets[node + 1];
    for (std::uint64_t i = begin; i < end; ++i) {
      const std::uint64_t at = keeps_first ? i : end - 1 - (i - begin);
      const EdgeIndex row = csr.edge(at);
      const bool is_added = row >= existing_rows_;
      NodeIndex& seen = seen_from[csr.neighbors[at]];
      // Existing edges are no duplicates of one another.
      if (seen == node && (is_added || !keeps_first)) {
        dropped_[row / 64] |= bit(row);
        count += is_added ? 1 : 0;
        drops_existing_ |= !is_added;
      }
      if (is_added || keeps_first) seen = static_cast<NodeIndex>(node);
    }
  }
  return count;
}

bool HeldEdges::disturbs_existing(std::int64_t next_id) const {
  return drops_existing_ || (existing_rows_ != 0 && least_id_ < next_id);
}

// As the edges of rows that each hold a range of ids, with the id for a time.
Csr HeldEdges::order_by_id(std::size_t first) const {
  const std::span<const std::int64_t> ids = std::span(ids_).subspan(first);
  const auto [least, greatest] = std::ranges::minmax(ids);
  const auto range = static_cast<std::uint64_t>(greatest - least);
  const int shift = std::max(0, std::bit_width(range) - std::bit_width(ids.size() / 16));
  const Array<NodeIndex> buckets =
      spool_nodes(space_, ids.size(), [&](std::size_t i) { return (ids[i] - least) >> shift; });
  return build_csr({buckets, buckets, ids, first}, (range >> shift) + 1, space_);
}

RowGroup HeldEdges::gather(std::span<const EdgeIndex> rows) const {
  RowGroup group{.src = pick(src_, rows, no_node), .dst = pick(dst_, rows, no_node)};
  if (rows[0] < ids_.size()) group.ids = pick(ids_, rows, padding_id);
  std::vector<ColumnBuilder> columns;
  columns.reserve(declared_.columns.size());
  for (const ColumnDef& column : declared_.columns) columns.emplace_back(column.type);
  for (std::size_t at = 0, count = 0; !columns.empty() && at < rows.size(); at += count) {
    const auto next = std::ranges::upper_bound(batch_starts_, rows[at]);
    const std::size_t first = rows[at] - next[-1];
    const std::size_t end = next == batch_starts_.end() ? rows_ : *next;
    count = 1;
    while (at + count < rows.size() && rows[at + count] == rows[at] + count &&
           rows[at + count] < end)
      ++count;
    for (auto [to, from] : std::views::zip(columns, batches_[next - batch_starts_.begin() - 1])) {
      count == 1 ? to.append(from, first) : to.append(from.slice(first, count));
    }
  }
  for (ColumnBuilder& column : columns) group.columns.push_back(column.finish());
  return group;
}

void HeldEdges::write(bool with_existing, FunctionRef<void(RowGroup)> use) {
  src_ = src_spool_->read().as<NodeIndex>();
  dst_ = dst_spool_->read().as<NodeIndex>();
  ids_ = id_spool_->read().as<std::int64_t>();
  batches_ = column_spool_.read();
  batches_.emplace(batches_.begin());
  for (std::size_t i = 0; existing_ != nullptr && i < declared_.columns.size(); ++i) {
    batches_[0].push_back(existing_->data().columns[i].base());
  }
  const std::size_t first = with_existing ? 0 : existing_rows_;
  std::optional<Csr> order;
  if (has_ids_ && !std::ranges::is_sorted(std::span(ids_).subspan(first)))
    order = order_by_id(first);

  const std::size_t most = std::clamp(max_chunk_bytes / widest_row_, 1UZ, max_chunk_rows);
  Buffer<EdgeIndex> rows;
  for (std::size_t i = first; i < rows_; ++i) {
    const EdgeIndex row = order ? order->edge(i - first) : i;
    if (stays(row)) rows.push_back(row);
    // A group has ids for all of its rows or for none.
    if (!rows.empty() && (rows.size() == most || i + 1 == rows_ || i + 1 == ids_.size())) {
      Watched::check();
      use(gather(rows));
      rows.resize(0);
    }
  }
}

}  // namespace hopyard
