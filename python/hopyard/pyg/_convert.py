"""Whole graphs, to and from PyG."""

import tempfile
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data, HeteroData

import hopyard as hy
from hopyard.pyg._attributes import is_numeric, read_column
from hopyard.pyg._relations import Relation, Triple, choose_relations, long_name, mirror
from hopyard.pyg._tensors import Array, to_array, to_tensor
from hopyard.schema import ElementType

DEFAULT_TRIPLE = ("node", "edge", "node")
_STRUCTURE = ("edge_index", "num_nodes")


def stores_of(data: Data | HeteroData) -> dict[str | Triple, Any]:
    """The attributes of each node type, and then of each edge type."""
    if isinstance(data, HeteroData):
        edges = [key for key in data.edge_types if "edge_index" in data[key]]
        return {key: data[key] for key in [*data.node_types, *edges]}
    if "edge_index" not in data:
        raise hy.ArgumentError("the graph has no edge_index")
    return {DEFAULT_TRIPLE[0]: data.stores[0], DEFAULT_TRIPLE: data.stores[0]}


def from_pyg(
    data: Data | HeteroData,
    db: hy.Database,
    *,
    time_attr: str | None = None,
    weight_attr: str | None = None,
) -> hy.Snapshot:
    """Writes the graph into new types of the database, and returns its snapshot.

    Ids, indexes and edge ids are PyG's positions, and each attribute becomes a column. A `Data`
    gives the types "node" and "edge". A `rev_` type that mirrors another is not stored.
    """
    return _write(
        data, db, {"time": time_attr, "weight": weight_attr, "label": "y"}, lambda _: True
    )


def structure_of(
    data: Data | HeteroData, time_attr: str | None, weight_attr: str | None
) -> hy.Snapshot:
    """What a sampler needs of the graph. Its files have no name, and go with the snapshot."""
    with tempfile.TemporaryDirectory(prefix="hopyard-") as folder, hy.open(folder) as db:
        return _write(data, db, {"time": time_attr}, lambda name: name in (time_attr, weight_attr))


def _write(
    data: Data | HeteroData,
    db: hy.Database,
    roles: dict[str, str | None],
    is_wanted: Callable[[str], bool],
) -> hy.Snapshot:
    stores = stores_of(data)
    tables = {key: _table_of(key, store, is_wanted) for key, store in stores.items()}
    for role in ("time", "weight"):
        if (name := roles.get(role)) and not any(name in table for table in tables.values()):
            raise hy.ArgumentError(f"{role}_attr names {name!r}, which no node or edge has")
    for back in [key for key in tables if not isinstance(key, str) and key[1].startswith("rev_")]:
        if _is_mirror(tables[back], tables.get(mirror(back))):
            del tables[back]
    middles = [key if isinstance(key, str) else key[1] for key in tables]
    names = {
        key: own if isinstance(key, str) or middles.count(own) == 1 else long_name(key)
        for key, own in zip(tables, middles, strict=True)
    }
    schema = db.snapshot().schema
    if taken := [name for name in names.values() if name in schema.nodes or name in schema.edges]:
        raise hy.SchemaError(f"the type {taken[0]!r} exists already")
    written: list[str] = []
    try:
        for key, table in tables.items():
            options: dict[str, Any] = {
                role: name for role, name in roles.items() if _suits(role, table.get(name or ""))
            }
            if isinstance(key, str):
                db.import_nodes(key, table, **options)
            else:
                db.import_edges(names[key], table, src_type=key[0], dst_type=key[2], **options)
            written.append(names[key])
    except BaseException:
        with db.transaction() as undo:
            for name in reversed(written):
                undo.drop(name)
        raise
    return db.snapshot()


def _table_of(key: str | Triple, store: Any, is_wanted: Callable[[str], bool]) -> dict[str, Any]:
    table: dict[str, Any]
    if isinstance(key, str):
        table = {"id": np.arange(store.num_nodes or 0)}
    else:
        table = dict(zip(("src", "dst"), to_array(store.edge_index), strict=True))
    for name, values in store.items():
        is_own = store.is_node_attr if isinstance(key, str) else store.is_edge_attr
        if name in _STRUCTURE or not is_wanted(name) or not is_own(name) or name.endswith("_index"):
            continue
        if name in table or name == "edge_id":
            raise hy.ArgumentError(
                f"the attribute {name!r} of {key} has the name of a key; rename it"
            )
        table[name] = _column_of(name, values)
    return table


def _column_of(name: str, values: Any) -> Any:
    if not isinstance(values, torch.Tensor):
        return values
    values = values.to_dense() if values.layout != torch.strided else values
    array = to_array(values.float() if values.dtype == torch.bfloat16 else values)
    if array.ndim > 2:
        raise hy.ArgumentError(f"the attribute {name!r} has {array.ndim} dimensions; flatten it")
    if array.ndim == 2 and array.shape[1] == 1 and array.dtype.kind != "f":
        return array[:, 0]
    return array


def _suits(role: str, values: Any) -> bool:
    is_integer = isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "iu"
    return values is not None and (role != "label" or is_integer)


def _is_mirror(table: dict[str, Any], other: dict[str, Any] | None) -> bool:
    turned = table | {"src": table["dst"], "dst": table["src"]}
    return other is not None and all(
        name in other and np.array_equal(values, other[name]) for name, values in turned.items()
    )


def to_pyg(
    graph: hy.Snapshot,
    *,
    edge_types: Iterable[str | Triple] | None = None,
    hetero: bool | None = None,
) -> Data | HeteroData:
    """The whole snapshot, with the edge types that the loaders give.

    Each column keeps its name, and a LABEL is also `y`. Row i is the node with the index i.
    """
    schema = graph.schema
    relations = choose_relations(schema, edge_types)
    data = HeteroData() if is_hetero(hetero, len(schema.nodes), len(relations)) else Data()
    for name, declared in schema.nodes.items():
        size = graph.index_size(name)
        nodes = graph.get_nodes(name, index=np.arange(size), missing="pad")
        store = data[name] if isinstance(data, HeteroData) else data
        store.update({"num_nodes": size, **_attributes_of(declared, nodes, "y")})
    for relation in relations:
        store = data[relation.triple] if isinstance(data, HeteroData) else data
        for name, values in _edges_of(graph, relation).items():
            store[f"edge_{name}" if name in store else name] = values
    return data


def is_hetero(asked: bool | None, node_types: int, relations: int) -> bool:
    must_be = node_types != 1 or relations > 1
    if must_be and asked is False:
        raise hy.ArgumentError("a Data holds one node type and one edge type")
    return must_be or bool(asked)


def _attributes_of(
    declared: ElementType, elements: hy.Elements, label: str | None
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, column in declared.columns.items():
        is_tensor = is_numeric(declared, name)
        found[name] = (
            read_column(declared, elements, name) if is_tensor else elements[name].tolist()
        )
        if label and column.role == "LABEL" and label not in declared.columns:
            found[label] = found[name]
    return found


def _edges_of(graph: hy.Snapshot, relation: Relation) -> dict[str, Any]:
    edges = graph.get_edges(relation.stored.name)
    ids: Array = to_array(edges.edge_ids)
    ends = torch.stack([to_tensor(edges.src_nodes.index), to_tensor(edges.dst_nodes.index)])
    if relation.stored.undirected:
        is_loop = ends[0] == ends[1]
        ends = torch.cat([ends, ends[:, ~is_loop].flip(0)], dim=1)
        ids = np.concatenate([ids, ids[~to_array(is_loop)]])
        edges = graph.get_edges(relation.stored.name, ids)
    found = {"edge_index": ends.flip(0) if relation.is_reversed else ends}
    if not np.array_equal(ids, np.arange(len(ids))):
        found["e_id"] = to_tensor(edges.edge_ids)
    return found | _attributes_of(relation.stored, edges, None)
