// What a column's name stands for on a node or on an edge.
#pragma once

#include <string_view>

#include "storage/graph/graph.h"
#include "storage/model/expression.h"

namespace hopyard {

/// The owners that name the edge just followed and the node it led to, as in `edge.rating`.
inline constexpr std::string_view edge_owner = "edge";
inline constexpr std::string_view neighbor_owner = "neighbor";

/// Whether it is the key, `id` or `edge_id`, or a declared column.
bool has_column(const NodeType& type, std::string_view name);
bool has_column(const EdgeType& type, std::string_view name);

/// These throw, suggesting the name meant, unless has_column().
const StoredColumn& node_column(const Graph& graph, std::uint32_t type, std::string_view name);
Expression bind_edge_column(const Graph& graph, std::uint32_t type, std::size_t input,
                            std::string_view name);

/// How many edges nodes of `type` have along the relation. Throws unless it starts at them.
Expression bind_degree(const Graph& graph, Relation relation, std::uint32_t type,
                       std::size_t input);

}  // namespace hopyard
