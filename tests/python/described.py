"""Everything that a value shows, as plain lists that can be compared."""

import numpy as np

import hopyard as hy

ELEMENTS = "shape mask weights labels timestamps int_attrs float_attrs string_attrs type"
MEMBERS = {
    hy.Nodes: f"{ELEMENTS} ids index",
    hy.Edges: f"{ELEMENTS} edge_ids src_ids dst_ids src_nodes dst_nodes",
    hy.Subgraph: "nodes edges edge_index node_counts edge_counts hops batch seed_index pairs"
    " pair_labels",
    hy.Walks: "ids index mask types shape",
    hy.Layer: "nodes edges",
    hy.ImportReport: "rows_loaded rows_skipped nodes_created reasons created notes",
}


def described(value, without=()):
    def describe(own):
        return described(own, without)

    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, repr(value.tolist())
    if isinstance(value, dict):
        return [(key, describe(own)) for key, own in value.items()]
    if isinstance(value, list | tuple):
        return [describe(own) for own in value]
    if isinstance(value, hy.Layers):
        return [describe(value.layer(hop + 1)) for hop in range(len(value))]
    if isinstance(value, hy.Result):
        items = [describe(value[alias]) for alias in value.aliases]
        return value.columns, repr(value.rows()), value.message, items
    names = next((own for kind, own in MEMBERS.items() if isinstance(value, kind)), None)
    if names is None:
        return value
    shown = {name: describe(getattr(value, name)) for name in names.split() if name not in without}
    if isinstance(value, hy.SparseNodes | hy.SparseEdges):
        shown |= {"dense": describe(value.to_dense()), "rows": describe(list(value)[:3])}
    return type(value).__name__, shown


def outcome(call, *arguments, without=()):
    """What the call gives, or what it raises."""
    try:
        return described(call(*arguments), without)
    except hy.Error as error:
        return type(error).__name__, str(error)
