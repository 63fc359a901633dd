#pragma once

#include <span>

#include "query/language/syntax/ast.h"

namespace hopyard {

/// Those from `where` on may follow rows too.
enum class StepKind : std::uint8_t {
  nodes,
  edges,
  out_nodes,
  in_nodes,
  out_edges,
  in_edges,
  src,
  dst,
  metapath,
  out_negatives,
  in_negatives,
  negatives,
  sample,
  by,
  like,
  except,
  before,
  batch,
  alias,
  each,
  subgraph,
  links,
  induced,
  walk,
  embedding_agg,
  where,
  dedup,
  order_by,
  limit,
  shuffle,
  values,
  count,
  agg,
  group_by,
};

/// Throws, suggesting the name meant, if the call is no step.
StepKind kind_of(const ast::Call& call);
/// Throws unless it is V or E.
StepKind source_kind_of(const ast::Call& call);

/// The calls of a chain that are still to be bound.
class StepCursor {
 public:
  explicit StepCursor(const ast::Chain& chain) : calls_(chain.calls) {}

  bool done() const { return calls_.empty(); }
  /// These two need a call to be left.
  const ast::Call& peek() const { return calls_.front(); }
  const ast::Call& take() { return std::exchange(calls_, calls_.subspan(1)).front(); }
  /// Takes the next call if it is of that kind.
  const ast::Call* accept(StepKind kind) {
    return !done() && kind_of(peek()) == kind ? &take() : nullptr;
  }
  /// From a call that was taken to the last one taken.
  std::string_view text_from(const ast::Call& first) const {
    return {first.text.begin(), std::prev(calls_.data())->text.end()};
  }

 private:
  std::span<const ast::Call> calls_;
};

}  // namespace hopyard
