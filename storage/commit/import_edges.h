#pragma once

#include "storage/commit/draft.h"
#include "storage/commit/planned_import.h"

namespace hopyard {

/// Adds the source's edges to the draft, and any nodes that are created for them.
ImportReport draft_edges(Draft& draft, PlannedImport& plan);

}  // namespace hopyard
