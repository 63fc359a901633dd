"""What a batch carries beside its structure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch
from torch_geometric.data import Data, HeteroData

from hopyard._core import Elements
from hopyard.errors import ArgumentError, SchemaError
from hopyard.pyg._relations import Relation, Triple, find_relation
from hopyard.pyg._tensors import select, to_tensor
from hopyard.schema import ElementType, Schema

Names = str | Sequence[str]
Choice = Names | Mapping[Any, Names] | None
"""Columns of every type that has them, or columns by type."""


class Attributes(Protocol):
    def of(self, key: str | Triple, elements: Elements, index: torch.Tensor) -> dict[str, Any]:
        """Those of some nodes or edges, by PyG's name. `index` is their `n_id` or `e_id`."""


def is_numeric(declared: ElementType, name: str) -> bool:
    column = declared.columns[name]
    return column.type != "STRING" or column.role == "LABEL"


def read_column(declared: ElementType, elements: Elements, name: str) -> torch.Tensor:
    is_label = declared.columns[name].role == "LABEL"
    return to_tensor(elements.labels if is_label else elements[name])


@dataclass
class _Reading:
    declared: ElementType
    features: dict[str, list[str]] = field(default_factory=dict)  # Joined as rows of floats.
    plain: dict[str, str] = field(default_factory=dict)


class Columns:
    """Attributes from a snapshot's columns."""

    def __init__(
        self,
        schema: Schema,
        relations: Sequence[Relation],
        *,
        x: Choice,
        y: Choice,
        edge_attr: Choice,
        node_attrs: Choice,
        edge_attrs: Choice,
    ) -> None:
        nodes = {name: _Reading(declared) for name, declared in schema.nodes.items()}
        edges = {own.stored.name: _Reading(own.stored) for own in relations}
        if isinstance(edge_attr, Mapping):
            edge_attr = {find_relation(schema, k).stored.name: v for k, v in edge_attr.items()}
        if isinstance(edge_attrs, Mapping):
            edge_attrs = {find_relation(schema, k).stored.name: v for k, v in edge_attrs.items()}
        for own in nodes.values():
            for column in own.declared.columns.values():
                if column.role == "LABEL":
                    own.plain["y"] = column.name
        for own, names in _resolve("y", y, nodes):
            if len(names) == 1:
                own.plain["y"] = names[0]
            else:
                own.features["y"] = names
        for key, choice, readings in [("x", x, nodes), ("edge_attr", edge_attr, edges)]:
            for own, names in _resolve(key, choice, readings):
                own.features[key] = names
        for key, choice, readings in [
            ("node_attrs", node_attrs, nodes),
            ("edge_attrs", edge_attrs, edges),
        ]:
            for own, names in _resolve(key, choice, readings, may_differ=True):
                own.plain.update({name: name for name in names})
        self._readings: dict[str | Triple, _Reading] = {name: own for name, own in nodes.items()}
        self._readings.update({own.triple: edges[own.stored.name] for own in relations})

    def of(self, key: str | Triple, elements: Elements, index: torch.Tensor) -> dict[str, Any]:
        reading = self._readings[key]
        found = {
            as_: read_column(reading.declared, elements, name)
            for as_, name in reading.plain.items()
        }
        for as_, names in reading.features.items():
            parts = [read_column(reading.declared, elements, name).float() for name in names]
            parts = [part if part.dim() == 2 else part.unsqueeze(1) for part in parts]
            found[as_] = parts[0] if len(parts) == 1 else torch.cat(parts, dim=1)
        return found


def _resolve(
    option: str, choice: Choice, readings: dict[str, _Reading], may_differ: bool = False
) -> list[tuple[_Reading, list[str]]]:
    """Each type that the choice applies to, with its columns."""

    def listed(names: Names) -> list[str]:
        return [names] if isinstance(names, str) else list(names)

    if choice is None:
        return []
    if isinstance(choice, Mapping):
        if unknown := [key for key in choice if key not in readings]:
            raise SchemaError(f"{option} names {unknown[0]!r}, which is not in {list(readings)}")
        chosen = [(readings[key], listed(names)) for key, names in choice.items()]
    else:
        names = listed(choice)
        chosen = [
            (own, [n for n in names if n in own.declared.columns]) for own in readings.values()
        ]
        if unknown := [name for name in names if not any(name in own for _, own in chosen)]:
            known = sorted({name for own in readings.values() for name in own.declared.columns})
            raise SchemaError(f"{option} names {unknown[0]!r}, which is not in {known}")
        chosen = [(own, found if may_differ else names) for own, found in chosen if found]
    for own, names in chosen:
        for name in names:
            if name not in own.declared.columns:
                raise SchemaError(f"{option} names {name!r}, which {own.declared.name!r} lacks")
            if not is_numeric(own.declared, name):
                raise ArgumentError(f"{option} names {name!r}, whose strings make no tensor")
    return [(own, names) for own, names in chosen if names]


class Tensors:
    """Attributes that stay in PyG's own graph, and so keep their types and shapes."""

    def __init__(self, data: Data | HeteroData, stores: Mapping[str | Triple, Any]) -> None:
        self._data = data
        self._stores = stores

    def of(self, key: str | Triple, elements: Elements, index: torch.Tensor) -> dict[str, Any]:
        store = self._stores[key]
        found = {}
        for name, values in store.items():
            if name in ("edge_index", "num_nodes"):
                continue
            if store.is_node_attr(name) if isinstance(key, str) else store.is_edge_attr(name):
                found[name] = self._select(name, values, store, index)
            elif not store.is_node_attr(name) and not store.is_edge_attr(name):
                found[name] = values
        return found

    def _select(self, name: str, values: Any, store: Any, index: torch.Tensor) -> Any:
        if isinstance(values, torch.Tensor):
            axis = self._data.__cat_dim__(name, values, store)
            return select(values, axis, index.to(values.device))
        if isinstance(values, list | tuple):
            return [values[i] for i in index.tolist()]
        return torch.from_numpy(values[index.numpy()])
