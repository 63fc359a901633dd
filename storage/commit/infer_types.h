#pragma once

#include "storage/commit/planned_import.h"

namespace hopyard {

/// The types that the imports need and the schema lacks, each from all of its sources. Notes in the
/// imports what they then have to know.
Schema infer_types(const Schema& schema, std::span<PlannedImport> imports);

}  // namespace hopyard
