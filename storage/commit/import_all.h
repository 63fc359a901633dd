#pragma once

#include "storage/commit/draft.h"
#include "storage/commit/planned_import.h"

namespace hopyard {

/// Creates the missing types in the draft, and runs the imports in order. Throws GuessFailed.
std::vector<ImportReport> draft_imports(Draft& draft, LiveGraph& live,
                                        std::span<PlannedImport> imports);

}  // namespace hopyard
