#pragma once

#include "query/language/executor/grouper.h"
#include "query/language/plan.h"

namespace hopyard {

/// One aggregate function for each of a growing number of groups. Values are taken in row order, so
/// a sum does not depend on how the rows were cut into pieces.
class Accumulator {
 public:
  /// Without `input`, counts rows.
  static std::unique_ptr<Accumulator> make(plan::Fold fold, std::optional<DataType> input,
                                           MemoryLimit limit);
  virtual ~Accumulator() = default;

  /// There are `count` groups so far. `values` is ignored in counting rows.
  virtual void add(std::span<const Grouper::Group> groups, const Column& values,
                   std::size_t count) = 0;
  virtual Column finish(std::size_t count) = 0;
};

}  // namespace hopyard
