// The rows of SHOW.
#pragma once

#include "storage/graph/graph.h"

namespace hopyard {

Table schema_table(const Graph& graph);
Table stats_table(const Graph& graph);

}  // namespace hopyard
