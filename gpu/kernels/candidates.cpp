// A thread for each row searches its times. Masks get a thread for each word, so that a long row is
// shared among many.
#include "gpu/kernels/candidates.h"

#include "gpu/kernels/scan.h"
#include "sampler/candidate_finder.h"

namespace hopyard::HOPYARD_SYSTEM {
namespace {

// How many of the row's times are at most `bound`.
HOPYARD_PORTABLE std::uint64_t count_up_to(const ByPosition<std::int64_t>& times, const Row& row,
                                           std::int64_t bound) {
  std::uint64_t passed = 0;
  for (std::uint64_t left = row.size; left > 0; left /= 2) {
    if (times[row.position(passed + left / 2)] <= bound) passed += left - left / 2;
  }
  return passed;
}

// Of the 64 ranks from `rank`, those that the set has for the key.
HOPYARD_PORTABLE std::uint64_t holes_from(const PairSet::View& set, NodeIndex key,
                                          std::uint64_t rank) {
  const std::span<const PairSet::Pair> holes = set.of(key);
  const PairSet::Pair* end = holes.data() + holes.size();
  std::uint64_t bits = 0;
  for (const PairSet::Pair* hole =
           PairSet::first_from(holes.data(), end, {key, static_cast<std::uint32_t>(rank)});
       hole != end && hole->value - rank < 64; ++hole) {
    bits |= bit(hole->value - rank);
  }
  return bits;
}

struct MaskRules {
  RowCandidates all;
  TimeLimit::View times;
  NodeTimes neighbor_times;
  const std::uint64_t* passing;
  PairSet::View excluded;
  PairSet::View barred;

  HOPYARD_PORTABLE std::uint64_t words(std::size_t row) const {
    const bool is_masked = passing != nullptr || neighbor_times.exist() ||
                           !excluded.of(all.frontier.node(row)).empty() ||
                           !barred.of(all.frontier.owner(row)).empty();
    return is_masked ? all.narrowed[row].words() : 0;
  }

  HOPYARD_PORTABLE std::uint64_t bits(std::size_t row, std::uint64_t word) const {
    const Candidates own = all.narrowed[row];
    const std::uint64_t rank = own.first + word * 64;
    std::uint64_t bits = low_bits(own.span - word * 64);
    if (passing != nullptr) bits &= own.row.bits(passing, rank);
    if (neighbor_times.exist()) {
      bits &= neighbor_times.bits(all.rows.neighbors, own, rank, times.of(all.frontier.owner(row)));
    }
    return bits & ~holes_from(excluded, all.frontier.node(row), rank) &
           ~holes_from(barred, all.frontier.owner(row), rank);
  }
};

void apply_times(Job& job, const RowCandidates& whole, TimeLimit::View times,
                 std::optional<ByPosition<std::int64_t>> edge_times, Candidates* out) {
  for_each(job, whole.frontier.most, [=] HOPYARD_KERNEL(std::size_t i) {
    Candidates own = whole[i];
    if (edge_times && own.span != 0) {
      const TimeRange range = times.of(whole.frontier.owner(i));
      const std::uint64_t end = count_up_to(*edge_times, own.row, range.last);
      if (range.first != INT64_MIN) {
        own.first = std::min(end, count_up_to(*edge_times, own.row, range.first - 1));
      }
      own.count = own.span = end - own.first;
    }
    out[i] = own;
  });
}

void apply_masks(Job& job, const MaskRules& rules, Candidates* narrowed) {
  const std::size_t rows = rules.all.frontier.most;
  const auto* offsets =
      scan(job, rows, [=] HOPYARD_KERNEL(std::size_t row) { return rules.words(row); });
  const std::uint64_t count = job.read(offsets + rows, 1)[0];
  auto* words = job.scratch<MaskWord>(count);
  for_each(job, count, [=] HOPYARD_KERNEL(std::size_t i) {
    const std::uint64_t row = row_of(offsets, rows, i);
    words[i] = {rules.bits(row, i - offsets[row]), row};  // The row, until `earlier` is known.
  });
  const auto* sums =
      scan(job, count, [=] HOPYARD_KERNEL(std::size_t i) { return count_ones(words[i].bits); });
  for_each(job, count, [=] HOPYARD_KERNEL(std::size_t i) {
    const std::uint64_t row = words[i].earlier;
    words[i].earlier = sums[i] - sums[offsets[row]];
    if (i != offsets[row]) return;
    narrowed[row].count = sums[offsets[row + 1]] - sums[i];
    narrowed[row].mask = words + i;
  });
}

}  // namespace

RowCandidates find_candidates(Job& job, const Hop& hop, const DeviceFrontier& frontier) {
  RowCandidates found{job.rows(hop.relation), frontier};
  const RowLimits limits(job.graph, hop.relation, hop.limits.get());
  if (!limits.narrow_rows()) return found;

  const TimeLimit::View times =
      limits.times ? limits.times->view(job.passing()) : TimeLimit::View();
  std::optional<ByPosition<std::int64_t>> edge_times;
  if (limits.edge_times) edge_times = row_times(job.graph.direction(hop.relation), job.lasting());
  auto* narrowed = job.scratch<Candidates>(frontier.most);
  apply_times(job, found, times, edge_times, narrowed);
  found.narrowed = narrowed;
  if (!limits.need_masks()) return found;

  MaskRules rules{found, times};
  if (limits.times) rules.neighbor_times = NodeTimes(job.graph, hop.relation.to, job.lasting());
  if (limits.filter) rules.passing = job.lasting()(limits.filter->whole_bitmap(job.graph));
  if (limits.excluded) rules.excluded = limits.excluded->view(job.passing());
  if (limits.barred) rules.barred = limits.barred->view(job.passing());
  apply_masks(job, rules, narrowed);
  return found;
}

}  // namespace hopyard::HOPYARD_SYSTEM
