#pragma once

#include "query/language/plan.h"

namespace hopyard {

/// Rewrites the plan so that it gives the same with less work, and sets each stage's pace.
/// With `streams`, for stream_rows.
void optimize(plan::Chain& chain, const Backend& backend, bool streams = false);

}  // namespace hopyard
