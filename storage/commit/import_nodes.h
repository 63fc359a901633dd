#pragma once

#include "storage/commit/draft.h"
#include "storage/commit/planned_import.h"

namespace hopyard {

/// Adds the source's nodes to the draft, and updates those that exist.
ImportReport draft_nodes(Draft& draft, PlannedImport& plan);

}  // namespace hopyard
