#pragma once

#include <optional>
#include <vector>

#include "sampler/exclusion.h"
#include "sampler/time_limit.h"
#include "storage/graph/memo.h"
#include "storage/model/expression.h"

namespace hopyard {

/// All that keeps edges out of one call, or of a view.
struct Limits {
  /// Over the inputs that edge_filter.h names.
  struct Condition {
    Relation relation;
    Expression expression;
  };

  std::optional<TimeLimit> times;
  std::vector<Condition> conditions;  ///< At most one for each relation.
  std::vector<Excluded> excluded;
  /// For the first hop of trees: by each seed's position, the ranks that are left out of its row.
  PairSet barred;
  Memo memo;  ///< What the hops of a call share.

  /// Beside any that the relation has.
  void add_condition(Relation relation, const Expression& condition);
  bool per_seed() const { return (times && times->per_seed) || !barred.empty(); }
};

/// Conditions that were given by edge name, for a call that follows `relations`. One that reads
/// only the edge holds both ways, unless the other way has its own. Throws on one that is of no
/// use.
std::vector<Limits::Condition> spread_conditions(const Schema& schema,
                                                 std::span<const Relation> relations,
                                                 std::vector<Limits::Condition> given);

}  // namespace hopyard
