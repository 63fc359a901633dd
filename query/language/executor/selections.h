// The steps that choose among paths, with what they must remember from piece to piece.
#pragma once

#include "query/language/executor/grouper.h"
#include "query/language/executor/path_rows.h"

namespace hopyard {

class Deduplicator {
 public:
  /// Those of the rows' slots whose element or keys are new.
  Array<Slot> select(const Backend& backend, const plan::Dedup& step, PathRows& rows);

 private:
  std::optional<SeenSet> elements_;
  std::optional<Grouper> keys_;
};

/// The same paths as a level of their own. Padding stays, so that a batch lines up with its ids.
Paths as_batch(const Graph& graph, const Paths& paths);

/// Every combination of one path of each branch that share a path of `base`, in order.
Paths join_branches(const Backend& backend, const Paths& base, std::span<const SharedLevel> ends);

}  // namespace hopyard
