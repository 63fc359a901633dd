// The one parallel loop. A loop of a single block stays on the calling thread. If a body throws,
// or the caller's Watch does between blocks, the loop ends early and throws the same exception.
#pragma once

#include <cstddef>

#include "storage/model/function_ref.h"

namespace hopyard {

/// Calls body(begin, end) for each block of `grain` items in [0, count), in no set order.
/// Every `begin` is a multiple of `grain`.
void parallel_for(std::size_t count, std::size_t grain,
                  FunctionRef<void(std::size_t, std::size_t)> body);

/// From now on, this thread's loops use no other thread.
void work_alone();

/// Runs a step of one block once every earlier block has run its own.
using InTurn = FunctionRef<void(FunctionRef<void()>)>;

/// As parallel_for, for work with one short step that must run in block order, such as numbering
/// or appending. Each body calls its InTurn exactly once.
void parallel_in_order(std::size_t count, std::size_t grain,
                       FunctionRef<void(std::size_t, std::size_t, InTurn)> body);

}  // namespace hopyard
