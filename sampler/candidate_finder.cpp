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
  evaluated_from_.resize(0);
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
    if (evaluated_from_.empty()) evaluate_filter();
    mask_.keep([&](std::uint64_t rank) {
      return bits_from(evaluated_.data(), evaluated_from_[i] + rank - own.first);
    });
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

// For the whole block at once, so that short rows share each pass and hide each other's reads.
void CandidateFinder::evaluate_filter() {
  constexpr std::size_t chunk = 2048;
  std::uint64_t total = 0;
  for (const Candidates& own : spans_)
    evaluated_from_.push_back(std::exchange(total, total + own.span));
  evaluated_.resize(0);
  evaluated_.resize(words_for(total));
  std::fill_n(evaluated_.end() - 2, 2, 0);
  std::array<EdgePosition, chunk> positions;
  std::array<std::uint8_t, chunk> flags;
  std::size_t count = 0;
  std::uint64_t* word = evaluated_.data();
  const auto evaluate = [&] {
    limits_->filter->test(limits_->rows, {positions.data(), count}, {flags.data(), count});
    for (std::size_t at = 0; at < count; at += 64) {
      *word++ = pack_flags({&flags[at], std::min<std::size_t>(64, count - at)});
    }
    count = 0;
  };
  for (const Candidates& own : spans_) {
    for (std::uint64_t rank = own.first; rank < own.first + own.span; ++rank) {
      positions[count++] = own.row.position(rank);
      if (count == chunk) evaluate();
    }
  }
  evaluate();
}

}  // namespace hopyard
