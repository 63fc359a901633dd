// What the makers of values from another place's arrays share.
#pragma once

#include <hopyard/array.h>

#include "storage/model/numbering.h"

namespace hopyard::detail {

/// Throws unless the parts of a value agree.
void require_fit(bool fits);

/// -1 becomes no_node.
Array<NodeIndex> narrow(const Array<std::int64_t>& numbers);

}  // namespace hopyard::detail
