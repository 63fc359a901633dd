// A stable counting sort in two levels. The first takes the edges a run at a time, and scatters
// each run into parts of consecutive nodes, few enough for their write positions to stay in the
// cache. The second gathers each part from all runs and sorts it. Runs that do not fit in memory
// wait in a spool, which both levels pass through in order.
#include "storage/graph/build_csr.h"

#include <hopyard/runtime.h>

#include <bit>
#include <numeric>
#include <vector>

#include "storage/model/bits.h"
#include "storage/model/buffer.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

enum CsrArray : std::uint8_t { offsets_array, neighbors_array, edges_array, csr_arrays };

constexpr int most_parts_bits = 11;
constexpr int aimed_part_edges_bits = 15;
// Up to so many bits of a node, a 32-bit tag leaves enough for the edges of a run.
constexpr int most_narrow_shift = 14;
constexpr std::size_t shortest_run = std::size_t{1} << 16;
constexpr std::size_t longest_run = std::size_t{1} << 21;
constexpr std::size_t most_held_bytes = std::size_t{1} << 30;

// The tag has the edge's place in its run, above the node's place in its part.
template <class Tag, bool Timed>
struct [[gnu::packed]] Entry {
  Tag tag;
  NodeIndex neighbor;
};

template <class Tag>
struct [[gnu::packed]] Entry<Tag, true> {
  Tag tag;
  NodeIndex neighbor;
  std::int64_t time;
};

struct TimedEdge {
  std::int64_t time;
  EdgeIndex edge;
  NodeIndex neighbor;
};

template <class Tag, class Index, bool Timed>
class Builder {
 public:
  Builder(const EdgeList& edges, std::size_t nodes, int shift, const IndexOutput& out)
      : edges_(edges), nodes_(nodes), shift_(shift), parts_((nodes >> shift) + 1), out_(out) {
    const std::size_t threads = num_threads();
    const std::size_t count = edges.from.size();
    window_ = std::max(shortest_run, out.space.limit.bytes() / 8 / threads / sizeof(TimedEdge));
    run_edges_ = std::min({std::max(shortest_run, count / threads + 1), window_, longest_run,
                           static_cast<std::size_t>(static_cast<Tag>(-1) >> shift)});
    runs_.resize((count + run_edges_ - 1) / run_edges_);
    const std::size_t bytes = count * (edges.undirected ? 2 : 1) * sizeof(Item);
    if (out.space.make_spool && bytes > std::min(most_held_bytes, out.space.limit.bytes() / 4)) {
      spool_ = out.space.make_spool();
    }
  }

  void build() {
    parallel_in_order(runs_.size(), 1, [&](std::size_t run, std::size_t, InTurn in_turn) {
      tell(run, 2 * runs_.size());
      const Array<Item> items = scatter(run);
      if (!spool_) runs_[run].items = items;
      in_turn([&] {
        if (spool_) spool_->append(std::as_bytes(std::span(items)));
      });
    });
    if (spool_) {
      const Array<Item> all = spool_->read().template as<Item>();
      for (std::size_t first = 0; Run& run : runs_) {
        run.items = all.slice(first, run.part_begin.back());
        first += run.items.size();
      }
    }
    parallel_in_order(parts_, 1, [&](std::size_t part, std::size_t, InTurn in_turn) {
      tell(parts_ + part, 2 * parts_);
      sort_part(part, in_turn);
    });
    tell(1, 1);
  }

 private:
  using Item = Entry<Tag, Timed>;

  struct Run {
    std::vector<std::uint32_t> part_begin;
    Array<Item> items;
  };

  struct Sorted {
    Buffer<NodeIndex> neighbors;
    Buffer<Index> edges;
  };

  void tell(std::size_t done, std::size_t all) const {
    if (runs_.empty()) return;
    const double fraction = static_cast<double>(done) / static_cast<double>(all);
    const double rows = fraction * static_cast<double>(edges_.from.size());
    Watched::tell("indexing", static_cast<std::uint64_t>(rows), fraction);
  }

  // Calls visit(node, neighbor, edge).
  template <class Visit>
  void for_each_end(std::size_t begin, std::size_t end, Visit visit) const {
    const EdgeList edges = edges_;
    for (std::size_t i = begin; i < end; ++i) {
      visit(edges.from[i], edges.to[i], i);
      if (edges.undirected && edges.from[i] != edges.to[i]) visit(edges.to[i], edges.from[i], i);
    }
  }

  Array<Item> scatter(std::size_t run) {
    const std::size_t begin = run * run_edges_;
    const std::size_t end = std::min(edges_.from.size(), begin + run_edges_);
    const int shift = shift_;
    std::vector<std::uint32_t> next(parts_ + 1);
    for_each_end(begin, end, [&, nodes = nodes_](NodeIndex node, NodeIndex, std::size_t) {
      if (node >= nodes) fail(ErrorCode::corrupt, "an edge ends at a node that is not there");
      ++next[std::size_t{node} >> shift];
    });
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    runs_[run].part_begin = next;
    Buffer<Item> items(next.back());
    for_each_end(begin, end, [&, out = items.data()](NodeIndex node, NodeIndex to, std::size_t i) {
      Item item{static_cast<Tag>((i - begin) << shift | (node & low_bits(shift))), to};
      if constexpr (Timed) item.time = edges_.times[i];
      out[next[std::size_t{node} >> shift]++] = item;
    });
    return items.finish();
  }

  // Calls visit(node within the part, edge, item), in order of edges.
  template <class Visit>
  void for_each_item(std::size_t part, Visit visit) const {
    const int shift = shift_;
    for (EdgeIndex first = edges_.first; const Run& run : runs_) {
      const Item* items = run.items.data();
      for (std::size_t i = run.part_begin[part], end = run.part_begin[part + 1]; i < end; ++i) {
        const Item item = items[i];
        visit(item.tag & low_bits(shift), first + (item.tag >> shift), item);
      }
      first += run_edges_;
    }
  }

  void sort_part(std::size_t part, InTurn in_turn) {
    const std::size_t nodes = std::min(nodes_ - (part << shift_), std::size_t{1} << shift_);
    std::vector<std::uint64_t> offsets(nodes + 1);
    for_each_item(part, [&](std::size_t node, EdgeIndex, const Item&) { ++offsets[node]; });
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), std::uint64_t{0});
    // A part is sorted in as many windows as memory asks, and all but the first in its turn.
    std::size_t first = 0;
    const auto sort_window = [&] {
      const auto rest = std::span(offsets).subspan(first);
      const auto fitting = std::ranges::upper_bound(rest, rest[0] + window_) - rest.begin() - 1;
      const std::size_t count = std::min(std::max<std::size_t>(fitting, 1), nodes - first);
      return sort_rows(part, std::exchange(first, first + count), rest.first(count + 1));
    };
    Sorted sorted = sort_window();
    in_turn([&] {
      for (;; sorted = sort_window()) {
        out_.append(neighbors_array, sorted.neighbors);
        out_.append(edges_array, sorted.edges);
        if (first == nodes) break;
      }
      for (std::uint64_t& offset : offsets) offset += written_;
      written_ = offsets.back();
      out_.append(offsets_array, std::span(offsets).first(part + 1 == parts_ ? nodes + 1 : nodes));
    });
  }

  // The rows that have these offsets, from the part's node `first` on.
  Sorted sort_rows(std::size_t part, std::size_t first,
                   std::span<const std::uint64_t> offsets) const {
    const std::size_t size = offsets.back() - offsets[0];
    std::vector<std::uint64_t> next(offsets.begin(), offsets.end() - 1);
    for (std::uint64_t& at : next) at -= offsets[0];
    Sorted sorted{Buffer<NodeIndex>(size), Buffer<Index>(size)};
    const auto place = [neighbors = sorted.neighbors.data(), edges = sorted.edges.data()](
                           std::uint64_t at, EdgeIndex edge, NodeIndex neighbor) {
      neighbors[at] = neighbor;
      edges[at] = static_cast<Index>(edge);
    };
    Buffer<TimedEdge> timed(Timed ? size : 0);
    for_each_item(part,
                  [&, rows = next.size()](std::size_t node, EdgeIndex edge, const Item& item) {
                    if (node - first >= rows) return;
                    if constexpr (Timed) {
                      timed[next[node - first]++] = {item.time, edge, item.neighbor};
                    } else {
                      place(next[node - first]++, edge, item.neighbor);
                    }
                  });
    if constexpr (Timed) {
      for (std::uint64_t begin = 0; const std::uint64_t end : next) {
        sort_by_time({timed.data() + std::exchange(begin, end), timed.data() + end});
      }
      for (std::size_t at = 0; at < size; ++at) place(at, timed[at].edge, timed[at].neighbor);
    }
    return sorted;
  }

  static void sort_by_time(std::span<TimedEdge> row) {
    const auto earlier = [](const TimedEdge& a, const TimedEdge& b) {
      return a.time != b.time ? a.time < b.time : a.edge < b.edge;
    };
    if (!std::ranges::is_sorted(row, earlier)) std::ranges::sort(row, earlier);
  }

  const EdgeList& edges_;
  const std::size_t nodes_;
  const int shift_;
  const std::size_t parts_;
  const IndexOutput& out_;
  std::size_t window_;  // The most entries that a thread works on at once.
  std::size_t run_edges_;
  std::vector<Run> runs_;
  std::unique_ptr<Spool> spool_;
  std::uint64_t written_ = 0;
};

template <class Tag, class Index>
void write_with(const EdgeList& edges, std::size_t nodes, int shift, const IndexOutput& out) {
  edges.times.empty() ? Builder<Tag, Index, false>(edges, nodes, shift, out).build()
                      : Builder<Tag, Index, true>(edges, nodes, shift, out).build();
}

void write_csr(const EdgeList& edges, std::size_t nodes, const IndexOutput& out) {
  const int bits = std::bit_width(nodes);
  const int wanted_parts_bits = std::bit_width(edges.from.size() >> aimed_part_edges_bits);
  const int shift =
      std::max({0, bits - most_parts_bits, std::min(bits - wanted_parts_bits, most_narrow_shift)});
  if (edges.first + edges.from.size() > UINT32_MAX) {
    write_with<std::uint64_t, std::uint64_t>(edges, nodes, shift, out);
  } else if (shift > most_narrow_shift) {
    write_with<std::uint64_t, std::uint32_t>(edges, nodes, shift, out);
  } else {
    write_with<std::uint32_t, std::uint32_t>(edges, nodes, shift, out);
  }
}

Csr to_csr(const std::vector<Bytes>& arrays) {
  return {arrays[offsets_array].as<std::uint64_t>(), arrays[neighbors_array].as<NodeIndex>(),
          arrays[edges_array]};
}

}  // namespace

Csr load_csr(const EdgeList& edges, std::size_t nodes,
             const std::shared_ptr<const IndexStore>& store, const std::string& name) {
  return to_csr(load_index(store, name, csr_arrays,
                           [&](const IndexOutput& out) { write_csr(edges, nodes, out); }));
}

Csr build_csr(const EdgeList& edges, std::size_t nodes, const Workspace& space) {
  return to_csr(build_privately(
      csr_arrays, [&](const IndexOutput& out) { write_csr(edges, nodes, out); }, space));
}

}  // namespace hopyard
