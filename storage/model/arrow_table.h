#pragma once

#include <hopyard/arrow.h>

namespace hopyard {

/// Takes the stream over, and gives all of it with the types that it states. Lists become vectors,
/// and decimals with a fraction DOUBLE. Throws ErrorCode::data for a value that has no such form.
Table read_whole_stream(ArrowArrayStream& stream);

}  // namespace hopyard
