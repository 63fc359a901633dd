// Numbers of paths stop at the greatest 64-bit one, since those that reach a dead end do not count.
#include "query/language/executor/path_count.h"

#include <atomic>

#include "sampler/hop_sampler.h"
#include "storage/model/fail.h"
#include "storage/model/memory_limit.h"
#include "storage/model/parallel.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr std::size_t block_rows = 256;
constexpr std::size_t tallied_at_once = 4096;

// Calls use(i, neighbors) with each span of the row of each of at most block_rows nodes.
void for_each_span(const RowView& view, std::span<const NodeIndex> nodes, auto use) {
  std::array<Row, block_rows> rows;
  read_rows(view, nodes, [&](std::size_t i, const Row& row) { rows[i] = row; });
  for_each_ahead<4>(
      0, nodes.size(),
      [&](std::size_t i) {
        prefetch_span(view.neighbors.base + rows[i].base_begin, rows[i].base_size + 1, 512);
      },
      [&](std::size_t i) {
        const Row& row = rows[i];
        use(i, std::span(view.neighbors.base + row.base_begin, row.base_size));
        if (row.appended_size() == 0) return;
        use(i, std::span(&view.neighbors[row.position(row.base_size)], row.appended_size()));
      });
}

// The sum over blocks of the nodes.
std::uint64_t sum_blocks(std::size_t count, std::size_t grain, auto sum_block) {
  std::atomic<std::uint64_t> total = 0;
  parallel_for(count, grain, [&](std::size_t begin, std::size_t end) {
    const std::uint64_t own = sum_block(begin, end - begin);
    for (std::uint64_t seen = total;
         !total.compare_exchange_weak(seen, saturating_sum(seen, own));) {
    }
  });
  return total;
}

}  // namespace

void PathCounter::add(std::span<const NodeIndex> nodes) {
  for (const NodeIndex node : nodes) {
    if (node != no_node) add(node, 1);
  }
}

void PathCounter::add(NodeIndex node, std::uint64_t paths) {
  if (node >= bound_) refuse_damaged_rows();
  nodes_.push_back(node);
  paths_.push_back(paths);
  if (nodes_.size() > (tally_.empty() ? bound_ / 4 : tallied_at_once)) tally();
}

void PathCounter::tally() {
  if (tally_.empty()) tally_ = Buffer<std::uint64_t>(bound_, 0);
  std::uint64_t* tally = tally_.data();
  for_each_ahead<far_ahead / 2>(
      0, nodes_.size(), [&](std::size_t i) { prefetch(tally, nodes_[i]); },
      [&](std::size_t i) { tally[nodes_[i]] = saturating_sum(tally[nodes_[i]], paths_[i]); });
  nodes_.resize(0);
  paths_.resize(0);
}

void PathCounter::list() {
  if (tally_.empty()) return;
  tally();
  nodes_.resize(bound_);
  paths_.resize(bound_);
  std::size_t count = 0;
  for (NodeIndex node = 0; node < bound_; ++node) {
    nodes_[count] = node;
    paths_[count] = tally_[node];
    count += tally_[node] != 0 ? 1 : 0;
  }
  nodes_.resize(count);
  paths_.resize(count);
  tally_ = {};
}

PathCounter PathCounter::after(Relation relation) const {
  PathCounter next(*graph_, relation.to);
  const RowView& view = graph_->rows(relation).view();
  for (std::size_t first = 0; first < nodes_.size(); first += block_rows) {
    Watched::check();
    const auto own = std::span(nodes_).subspan(first, std::min(block_rows, nodes_.size() - first));
    for_each_span(view, own, [&](std::size_t i, std::span<const NodeIndex> neighbors) {
      for (const NodeIndex neighbor : neighbors) next.add(neighbor, paths_[first + i]);
    });
  }
  next.list();
  return next;
}

std::int64_t PathCounter::count(std::span<const Relation> relations) && {
  list();
  for (; relations.size() > 2; relations = relations.subspan(1)) *this = after(relations[0]);
  const RowView& last = graph_->rows(relations.back()).view();
  const auto last_hop = [&](std::size_t first, std::size_t count) {
    std::uint64_t sum = 0;
    read_rows(last, std::span(nodes_).subspan(first, count), [&](std::size_t i, const Row& row) {
      sum = saturating_sum(sum, saturating_product(paths_[first + i], row.size));
    });
    return sum;
  };
  // The nodes between the last two hops are only read.
  const auto last_two_hops = [&](std::size_t first, std::size_t count) {
    std::uint64_t sum = 0;
    for_each_span(graph_->rows(relations[0]).view(), std::span(nodes_).subspan(first, count),
                  [&](std::size_t i, std::span<const NodeIndex> neighbors) {
                    std::uint64_t own = 0;
                    read_rows(last, neighbors,
                              [&](std::size_t, const Row& row) { own += row.size; });
                    sum = saturating_sum(sum, saturating_product(paths_[first + i], own));
                  });
    return sum;
  };
  const std::uint64_t total = relations.size() == 1
                                  ? sum_blocks(nodes_.size(), 64 * block_rows, last_hop)
                                  : sum_blocks(nodes_.size(), block_rows, last_two_hops);
  if (total > INT64_MAX) fail(ErrorCode::limit, "there are more paths than a 64-bit INT holds");
  return static_cast<std::int64_t>(total);
}

}  // namespace hopyard
