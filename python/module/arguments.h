// The arguments that the sampling calls share.
#pragma once

#include "python/module/module.h"

namespace hopyard::python {

/// One name, or a list of them.
EdgeNames read_edge_names(nb::handle names);
Fanouts read_fanouts(nb::handle fanouts);
/// One list for all the edges, or a dict with a list for each.
std::vector<Fanouts> read_fanouts_by_edge(nb::handle fanouts, const EdgeNames& edges);

/// Nodes as they are, or ids of the given type.
Nodes look_up_nodes(const Snapshot& graph, nb::handle nodes, std::string_view type,
                    Missing missing);
/// The same as Snapshot::as_seeds gives them.
Nodes read_nodes(const Snapshot& graph, nb::handle nodes, std::string_view type, Missing missing);
/// Nodes, or ids of the type where the first edge starts.
Nodes read_seeds(const Snapshot& graph, nb::handle seeds, const EdgeNames& edges, Missing missing);
/// As read_seeds, or a dict from type to either.
std::vector<Nodes> read_typed_seeds(const Snapshot& graph, nb::handle seeds, const EdgeNames& edges,
                                    Missing missing);

/// The two ends along an edge name, each as for read_nodes.
Pairs read_pairs(const Snapshot& graph, std::string_view edge, nb::handle src, nb::handle dst,
                 Missing missing);

SubgraphOptions read_layout(nb::handle disjoint, nb::handle max_nodes);

}  // namespace hopyard::python
