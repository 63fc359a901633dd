#pragma once

#include <atomic>
#include <memory>

#include "storage/graph/graph.h"
#include "storage/model/expression.h"

namespace hopyard {

/// The inputs of a condition: EdgeIndex rows of the edge, and NodeIndex rows of the neighbour.
inline constexpr std::size_t edge_input = 0;
inline constexpr std::size_t neighbor_input = 1;

/// A bit for each edge of the relation's type: whether the condition holds where the relation
/// follows it. That of an undirected type follows it from `src`, or with `back` from `dst`.
Bitmap passing_edges(const Graph& graph, Relation relation, const Expression& condition,
                     bool back = false);

/// A condition on the edges of one relation. It is evaluated for each row that is read, until that
/// has cost about as much as doing it for every edge; from then on a bitmap answers. Thread-safe.
class EdgeFilter {
 public:
  /// A version keeps its last few filters, so that later calls gain from the earlier ones.
  static std::shared_ptr<const EdgeFilter> shared(const Graph& graph, Relation relation,
                                                  const Expression& condition);
  EdgeFilter(Relation relation, Expression condition);

  /// A bit for each position, or null while rows are to be evaluated. `about_to_read` is how many
  /// positions the caller wants now.
  const std::uint64_t* bitmap(const Graph& graph, std::uint64_t about_to_read) const;
  /// The same whatever it costs. Throws if the condition cannot be evaluated for some edge.
  Bitmap whole_bitmap(const Graph& graph) const;
  /// Writes whether each of these edges passes.
  void test(const Rows& rows, std::span<const EdgePosition> positions,
            std::span<std::uint8_t> out) const;

 private:
  // Empty if the condition fails for some edge.
  const Bitmap& kept_bitmap(const Graph& graph) const;
  Bitmap evaluate_all(const Graph& graph) const;

  Relation relation_;
  Expression condition_;
  std::string key_;
  mutable std::atomic<std::uint64_t> read_{0};
  Lazy<Bitmap> bitmap_;
};

}  // namespace hopyard
