#pragma once

#include <memory>
#include <span>

#include "sampler/candidates.h"
#include "sampler/edge_filter.h"
#include "sampler/limits.h"

namespace hopyard {

/// Nodes to expand. Each has an owner where limits are per seed.
struct Frontier {
  std::span<const NodeIndex> nodes;
  std::span<const Owner> owners;

  Frontier slice(std::size_t begin, std::size_t end) const {
    return {nodes.subspan(begin, end - begin),
            owners.empty() ? owners : owners.subspan(begin, end - begin)};
  }
  Owner owner(std::size_t i) const { return owners.empty() ? 0 : owners[i]; }
};

/// The limits of a call as they apply to the rows of one relation. Thread-safe.
struct RowLimits {
  /// `limits` may be null. Both must outlive it.
  RowLimits(const Graph& graph, Relation relation, const Limits* limits);

  /// Whether a row's candidates may be fewer than its edges.
  bool narrow_rows() const { return times != nullptr || need_masks(); }
  bool need_masks() const {
    return filter || excluded != nullptr || barred != nullptr || neighbor_times.exist();
  }

  const Graph& graph;
  const Rows& rows;
  const TimeLimit* times = nullptr;
  std::optional<ByPosition<std::int64_t>> edge_times;
  NodeTimes neighbor_times;
  std::shared_ptr<const EdgeFilter> filter;
  const PairSet* excluded = nullptr;
  const PairSet* barred = nullptr;
};

/// Finds the candidates of a block of rows. One thread uses it, for block after block.
class CandidateFinder {
 public:
  /// Reads the rows' bounds and applies the edges' times. The arguments must outlive the block.
  void start(const RowLimits& limits, Frontier block);

  std::size_t size() const { return spans_.size(); }
  /// With no mask yet, so perhaps more than candidates(i).
  const Candidates& span(std::size_t i) const { return spans_[i]; }
  /// Asks for the memory that candidates(i) will read.
  void ask(std::size_t i) const {
    if (passing_ == nullptr) return;
    const Candidates& own = spans_[i];
    prefetch_span(passing_ + (own.row.base_begin + own.first) / 64, own.words() + 2, 256);
  }
  /// Valid until the next call. Each row may be asked for once.
  const Candidates& candidates(std::size_t i) {
    if (need_masks_) apply_mask(i);
    return spans_[i];
  }

 private:
  // A binary search that is under way, for how many of a row's times are at most `bound`.
  struct Search {
    const std::int64_t* from;
    std::uint64_t left;
    std::uint64_t rank;  // Of `from`.
    std::int64_t bound;
    std::uint64_t* answer;
  };

  void apply_times();
  void begin_search(const Row& row, std::int64_t bound, std::uint64_t& answer);
  void apply_mask(std::size_t i);
  void evaluate_filter();

  const RowLimits* limits_ = nullptr;
  Frontier block_;
  bool need_masks_ = false;
  const std::uint64_t* passing_ = nullptr;
  // Without `passing_`: a bit for each edge of the spans, one after another, once a row is asked
  // for.
  Buffer<std::uint64_t> evaluated_;
  Buffer<std::uint64_t> evaluated_from_;  // For each row.
  Buffer<Candidates> spans_;
  Buffer<Search> searches_;
  Mask<Heap> mask_;
};

}  // namespace hopyard
