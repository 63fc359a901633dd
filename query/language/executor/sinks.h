#pragma once

#include "query/language/executor/path_rows.h"

namespace hopyard {

/// Turns paths into rows, a piece at a time. Borrows the backend and the plan.
class Sink {
 public:
  static std::unique_ptr<Sink> make(const Backend& backend, const plan::Values& values);
  static std::unique_ptr<Sink> make(const Backend& backend, const plan::Aggregate& aggregate);
  virtual ~Sink() = default;

  /// At least once.
  virtual void take(const Paths& paths) = 0;
  virtual Table finish() = 0;
};

/// The rows of a table, as paths.
Paths paths_of(Table table);
/// Those of the rows' slots that come first in the order.
Array<Slot> ordered_slots(PathRows& rows, const plan::Order& order, MemoryLimit limit);

}  // namespace hopyard
