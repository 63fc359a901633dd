#pragma once

#include <hopyard/query.h>

#include "query/language/host.h"

namespace hopyard {

/// As Snapshot::complete. The host must refuse every write.
Completions complete(Host& host, std::string_view text);

}  // namespace hopyard
