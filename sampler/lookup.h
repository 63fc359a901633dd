// From users' ids to rows, on the CPU. Padding stays padding.
#pragma once

#include <hopyard/strategy.h>

#include "sampler/selection.h"

namespace hopyard {

/// As Backend::find_nodes.
NodeSelection find_nodes(const Graph& graph, std::uint32_t type, const Column& given,
                         Missing missing);
Array<NodeIndex> find_nodes_at(const Graph& graph, std::uint32_t type,
                               std::span<const std::int64_t> index, Missing missing);
Array<EdgeIndex> find_edges_by_id(const Graph& graph, std::uint32_t type,
                                  std::span<const std::int64_t> ids, Missing missing);

}  // namespace hopyard
