#include "sampler/candidate_finder.h"

#include <array>

namespace hopyard {

RowLimits::RowLimits(const Graph& graph, Relation relation, const Limits* limits)
    : graph(graph), rows(graph.rows(relation)) {
  if (limits == nullptr) return;
  if (limits->times) {
    times = &*limits->times;
    neighbor_times = NodeTimes(graph, relation.to);
    const Direction direction = graph.direction(relation);
    if (direction.table.data().time_column) edge_times = row_times(direction);
  }
  for (const Limits::Condition& condition : limits->conditions) {
    if (condition.relation == relation) {
      filter = EdgeFilter::shared(graph, relation, condition.expression);
    }
  }
  if (!limits->barred.empty()) barred = &limits->barred;
  if (!limits->excluded.empty()) {
    const PairSet& ranks = limits->memo.get(relation_name(graph.schema, relation), [&] {
      return excluded_ranks(graph, relation, limits->excluded);
    });
    if (!ranks.empty()) excluded = &ranks;
  }
}

void CandidateFinder::start(const RowLimits& limits, Frontier block) {
  limits_ = &limits;
  block_ = block;
  need_masks_ = limits.need_masks();
  spans_.resize(block.nodes.size());
  Candidates* spans = spans_.data();
  read_rows(limits.rows.view(), block.nodes,
            [spans](std::size_t i, const Row& row) { spans[i] = Candidates::all_of(row); });
  if (limits.edge_times) apply_times();
  passing_ = nullptr;
  if (limits.filter) {
    std::uint64_t positions = 0;
    for (const Candidates& own : spans_) positions += own.span;
    passing_ = limits.filter->bitmap(limits.graph, positions);
    if (passing_ != nullptr) {
      prefetch_each(passing_, size(),
                    [spans](std::size_t i) { return spans[i].row.base_begin / 64; });
    }
  }
}

// The searches take turns, a step each, so that all their reads are on the way at once.
void CandidateFinder::apply_times() {
  searches_.resize(0);
  for (std::size_t i = 0; i < size(); ++i) {
    const TimeRange range = limits_->times->of(block_.owner(i));
    Candidates& own = spans_[i];
    if (own.row.size == 0) continue;
    begin_search(own.row, range.last, own.span);
    if (range.first != INT64_MIN) begin_search(own.row, range.first - 1, own.first);
  }
  for (const Search& search : searches_) prefetch(search.from, search.left / 2);
  Search* searches = searches_.data();
  for (std::size_t active = searches_.size(); active > 0;) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < active; ++i) {
      const auto [from, left, rank, bound, answer] = searches[i];
      const std::uint64_t half = left / 2;
      const std::uint64_t is_early = 0 - static_cast<std::uint64_t>(from[half] <= bound);
      const std::uint64_t passed = (left - half) & is_early;
      prefetch(from, passed + half / 2);
      *answer = rank + passed;
      searches[kept] = {from + passed, half, rank + passed, bound, answer};
      kept += half != 0 ? 1 : 0;
    }
    active = kept;
  }
  for (Candidates& own : spans_) {
    own.first = std::min(own.first, own.span);
    own.count = own.span -= own.first;
  }
}

void CandidateFinder::begin_search(const Row& row, std::int64_t bound, std::uint64_t& answer) {
  const ByPosition<std::int64_t>& times = *limits_->edge_times;
  const bool is_appended = row.size != row.base_size &&
                           (row.base_size == 0 || times[row.position(row.base_size)] <= bound);
  const std::uint64_t rank = is_appended ? row.base_size : 0;
  const Search search{&times[row.position(rank)], is_appended ? row.appended_size() : row.base_size,
                      rank, bound, &answer};
  searches_.push_back(search);
}

void CandidateFinder::apply_mask(std::size_t i) {
  const RowLimits& limits = *limits_;
  Candidates& own = spans_[i];
  std::span<const PairSet::Pair> holes;
  if (limits.excluded != nullptr) holes = limits.excluded->view().of(block_.nodes[i]);
  std::span<const PairSet::Pair> barred;
  if (limits.barred != nullptr) barred = limits.barred->view().of(block_.owner(i));
  const bool has_holes = !holes.empty() || !barred.empty();
  if (own.span == 0 || (!has_holes && !limits.filter && !limits.neighbor_times.exist())) return;

  mask_.start(own);
  for (const PairSet::Pair& hole : holes) mask_.remove(hole.value);
  for (const PairSet::Pair& hole : barred) mask_.remove(hole.value);
  if (passing_ != nullptr) {
    mask_.keep([&](std::uint64_t rank) { return own.row.bits(passing_, rank); });
  } else if (limits.filter) {
    evaluate_filter(own);
  }
  if (limits.neighbor_times.exist()) {
    const TimeRange range = limits.times->of(block_.owner(i));
    const ByPosition<NodeIndex> neighbors = limits.rows.view().neighbors;
    mask_.keep([&](std::uint64_t rank) {
      return limits.neighbor_times.bits(neighbors, own, rank, range);
    });
  }
  mask_.finish(own);
}

void CandidateFinder::evaluate_filter(const Candidates& own) {
  constexpr std::size_t chunk = 512;
  const Rows& rows = limits_->rows;
  std::array<EdgeIndex, chunk> edges;
  std::array<NodeIndex, chunk> neighbors;
  std::array<std::uint8_t, chunk> flags;
  mask_.keep([&](std::uint64_t rank) {
    const std::size_t at = (rank - own.first) % chunk;
    const std::uint64_t left = own.first + own.span - rank;
    if (at == 0) {
      const std::size_t count = std::min<std::uint64_t>(chunk, left);
      for (std::size_t i = 0; i < count; ++i) {
        edges[i] = rows.edge(own.row.position(rank + i));
        neighbors[i] = rows.view().neighbors[own.row.position(rank + i)];
      }
      limits_->filter->test({edges.data(), count}, {neighbors.data(), count},
                            {flags.data(), count});
    }
    return pack_flags({&flags[at], std::min<std::uint64_t>(64, left)});
  });
}

}  // namespace hopyard
