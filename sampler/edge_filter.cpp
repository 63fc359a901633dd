#include "sampler/edge_filter.h"

#include <hopyard/error.h>

#include <array>

#include "storage/graph/visible_rows.h"

namespace hopyard {
namespace {

constexpr std::size_t block_rows = 8192;
// Reading a row's edges at random costs about this many times as much as reading them in order.
constexpr std::uint64_t random_read_cost = 16;

struct RecentFilters {
  std::array<std::atomic<std::shared_ptr<const EdgeFilter>>, 16> filters;
  std::atomic<std::size_t> oldest{0};
};

// The bits that test(first, flags) gives, block by block.
Buffer<std::uint64_t> collect_bits(std::size_t count,
                                   FunctionRef<void(std::size_t, std::span<std::uint8_t>)> test) {
  Buffer<std::uint64_t> words(words_for(count), 0);
  parallel_for(count, block_rows, [&](std::size_t begin, std::size_t end) {
    std::array<std::uint8_t, block_rows> flags;
    test(begin, std::span(flags).first(end - begin));
    for (std::size_t at = begin; at < end; at += 64) {
      words[at / 64] = pack_flags({&flags[at - begin], std::min<std::size_t>(64, end - at)});
    }
  });
  return words;
}

}  // namespace

Bitmap passing_edges(const Graph& graph, Relation relation, const Expression& condition,
                     bool back) {
  const EdgeData& data = graph.edges[relation.edge_type]->data();
  const EdgeEnds& neighbors = relation.reverse || back ? data.src : data.dst;
  return collect_bits(neighbors.size(),
                      [&](std::size_t first, std::span<std::uint8_t> flags) {
                        const Array<NodeIndex> own = neighbors.slice(first, flags.size());
                        condition.test(std::array<InputRows, 2>{RowRange{first}, std::span(own)},
                                       flags);
                      })
      .finish();
}

std::shared_ptr<const EdgeFilter> EdgeFilter::shared(const Graph& graph, Relation relation,
                                                     const Expression& condition) {
  auto fresh = std::make_shared<const EdgeFilter>(relation, condition);
  RecentFilters& recent =
      *graph.memo.get("filters", [] { return std::make_unique<RecentFilters>(); });
  for (const auto& slot : recent.filters) {
    std::shared_ptr<const EdgeFilter> kept = slot;
    if (kept && kept->relation_ == relation && kept->key_ == fresh->key_) return kept;
  }
  recent.filters[recent.oldest++ % recent.filters.size()] = fresh;
  return fresh;
}

EdgeFilter::EdgeFilter(Relation relation, Expression condition)
    : relation_(relation), condition_(std::move(condition)), key_(condition_.key()) {}

const std::uint64_t* EdgeFilter::bitmap(const Graph& graph, std::uint64_t about_to_read) const {
  const std::uint64_t worth = graph.rows(relation_).size() / random_read_cost;
  if (read_ <= worth) read_ += about_to_read;
  return read_ <= worth ? nullptr : kept_bitmap(graph).data();
}

Bitmap EdgeFilter::whole_bitmap(const Graph& graph) const {
  return kept_bitmap(graph).empty() ? evaluate_all(graph) : kept_bitmap(graph);
}

const Bitmap& EdgeFilter::kept_bitmap(const Graph& graph) const {
  return bitmap_.get([&] {
    try {
      return evaluate_all(graph);
    } catch (const Error& error) {
      // Such as an overflow, which must fail only the calls that read that edge.
      if (error.code() != ErrorCode::argument) throw;
      return Bitmap();
    }
  });
}

Bitmap EdgeFilter::evaluate_all(const Graph& graph) const {
  const Rows& rows = graph.rows(relation_);
  const bool same_from_both_ends = !condition_.uses_input(neighbor_input);
  if (condition_.uses_input(edge_input) &&
      (same_from_both_ends || !graph.schema.edges[relation_.edge_type].undirected)) {
    return bits_by_position(rows, passing_edges(graph, relation_, condition_));
  }
  const auto collect = [&](std::size_t count, auto position) {
    return collect_bits(count, [&](std::size_t first, std::span<std::uint8_t> flags) {
      Buffer<EdgePosition> positions(flags.size());
      for (std::size_t i = 0; i < flags.size(); ++i) positions[i] = position(first + i);
      test(rows, positions, flags);
    });
  };
  Buffer<std::uint64_t> words =
      collect(rows.base().neighbors.size(), [](std::size_t at) { return EdgePosition{at}; });
  while (words.size() < words_for(rows.size())) words.push_back(0);
  const Array<EdgePosition> appended = rows.appended_positions();
  const Buffer<std::uint64_t> passing =
      collect(appended.size(), [&](std::size_t i) { return appended[i]; });
  for (std::size_t i = 0; i < appended.size(); ++i) {
    const auto at = static_cast<std::uint64_t>(appended[i]);
    if (has_bit(passing.data(), i)) words[at / 64] |= bit(at);
  }
  return words.finish();
}

void EdgeFilter::test(const Rows& rows, std::span<const EdgePosition> positions,
                      std::span<std::uint8_t> out) const {
  const auto edges =
      rows.edges_at(positions.first(condition_.uses_input(edge_input) ? out.size() : 0));
  const auto neighbors =
      rows.neighbors_at(positions.first(condition_.uses_input(neighbor_input) ? out.size() : 0));
  condition_.test(std::array<InputRows, 2>{std::span(edges), std::span(neighbors)}, out);
}

}  // namespace hopyard
