"""From seeds to a batch of PyG's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data, HeteroData

import hopyard as hy
from hopyard.pyg._attributes import Attributes
from hopyard.pyg._relations import Relation, Triple
from hopyard.pyg._tensors import Array, to_array, to_tensor
from hopyard.schema import ColumnDef, ElementType


def time_column(declared: ElementType) -> ColumnDef | None:
    return next((own for own in declared.columns.values() if own.role == "TIME"), None)


@dataclass
class Sample:
    """The tensors of each node type and relation, by PyG's names."""

    stores: dict[str | Triple, dict[str, Any]]
    seed_index: dict[str, torch.Tensor]

    def beside(self, values: Array) -> torch.Tensor:
        """A copy, on the device that the others are on."""
        return to_tensor(values.copy()).to(next(iter(self.seed_index.values())).device)


class Sampler:
    def __init__(
        self,
        graph: hy.Snapshot,
        fanouts: Sequence[tuple[Relation, Sequence[int]]],
        attributes: Attributes,
        *,
        replace: bool,
        disjoint: bool,
        temporal_strategy: str,
        time_attr: str | None,
        weight_attr: str | None,
        limits: dict[str, Any],
    ) -> None:
        self.graph = graph
        self.schema = graph.schema
        # Such a graph has no indexes, so its nodes go by their ids.
        self.is_sharded: bool = getattr(graph, "_is_sharded", False)
        self.relations = [relation for relation, _ in fanouts]
        self.disjoint = disjoint or time_attr is not None
        self.time: ColumnDef | None = None
        self._fanouts = {relation.against: list(widths) for relation, widths in fanouts}
        self._attributes = attributes
        self._hop = {"replace": replace, **limits}
        if temporal_strategy not in ("uniform", "last"):
            raise hy.ArgumentError(
                f'temporal_strategy is "uniform" or "last", not {temporal_strategy!r}'
            )
        if weight_attr is not None:
            self._hop |= {"strategy": "weighted", "weight": weight_attr}
        if time_attr is not None:
            self._follow_time(time_attr, is_last=temporal_strategy == "last")
        elif temporal_strategy == "last":
            raise hy.ArgumentError('temporal_strategy="last" needs time_attr')

    def _follow_time(self, name: str, is_last: bool) -> None:
        on_edges = [time_column(relation.stored) for relation in self.relations]
        on_nodes = [time_column(declared) for declared in self.schema.nodes.values()]
        self.time = next((own for own in on_edges + on_nodes if own and own.name == name), None)
        if self.time is None:
            raise hy.SchemaError(f"time_attr names {name!r}, which is the TIME of no type")
        self._hop["inclusive"] = True
        if is_last and "weight" in self._hop:
            raise hy.ArgumentError('temporal_strategy="last" draws nothing by weight_attr')
        if is_last:
            by_neighbor = {"strategy": "topk", "weight": f"neighbor.{name}"}
            self._hop |= {"strategy": "latest"} if self.time in on_edges else by_neighbor

    def cutoffs(self, times: Any, count: int, option: str) -> Array:
        """A copy of times that are given for `count` inputs. Integers may be nanoseconds."""
        if self.time is None:
            raise hy.ArgumentError(f"{option} needs time_attr")
        array = np.array(to_array(times))
        if array.shape != (count,):
            raise hy.ArgumentError(f"{option} has the shape {array.shape}, for {count} inputs")
        if array.dtype.kind not in ("iuMUO" if self.time.type == "TIMESTAMP" else "iu"):
            raise hy.ArgumentError(
                f"{option} holds {array.dtype}, but the time is {self.time.type}"
            )
        return array.astype("datetime64[ns]" if self.time.type == "TIMESTAMP" else np.int64)

    def nodes(self, node_type: str, keys: Array) -> Any:
        """As seeds."""
        return keys if self.is_sharded else self.graph.get_nodes(node_type, index=keys)

    def sample(
        self,
        seeds: Mapping[str, Array],
        times: Mapping[str, Array] | None,
        random: np.random.Generator,
        exclude: Any = None,
    ) -> Sample:
        subgraph = self.graph.sample_subgraph(
            {name: self.nodes(name, keys) for name, keys in seeds.items()},
            list(self._fanouts),
            self._fanouts,
            disjoint=self.disjoint,
            before=times,
            exclude=exclude,
            seed=int(random.integers(2**63)),
            **self._hop,
        )
        stores: dict[str | Triple, dict[str, Any]] = {}
        depth = max(map(len, self._fanouts.values()))
        for name in self.schema.nodes:
            is_reached = name in subgraph.nodes
            nodes = subgraph.nodes[name] if is_reached else self.graph.get_nodes(name, [])
            index = to_tensor(nodes.index) if not self.is_sharded else torch.empty(0).long()
            counts = subgraph.node_counts[name].tolist() if is_reached else [0] * (depth + 1)
            stores[name] = {"num_sampled_nodes": counts}
            if not self.is_sharded:
                stores[name]["n_id"] = index
            elif nodes.ids.dtype == object:
                stores[name]["node_id"] = nodes.ids.tolist()
            else:
                stores[name]["node_id"] = to_tensor(nodes.ids)
            if subgraph.batch is not None:
                stores[name]["batch"] = to_tensor(subgraph.batch[name]) if is_reached else index
            stores[name] |= self._attributes.of(name, nodes, index)
        for relation in self.relations:
            edges = subgraph.edges[relation.against]
            ids = to_tensor(edges.edge_ids)
            stores[relation.triple] = {
                "e_id": ids,
                **self._attributes.of(relation.triple, edges, ids),
                "edge_index": to_tensor(subgraph.edge_index[relation.against]),
                "num_sampled_edges": subgraph.edge_counts[relation.against].tolist(),
            }
        return Sample(stores, {name: to_tensor(subgraph.seed_index[name]) for name in seeds})


def to_data(sample: Sample, hetero: bool) -> Data | HeteroData:
    data = HeteroData() if hetero else Data()
    for key, values in sample.stores.items():
        store = data[key] if hetero else data
        for name, value in values.items():
            store[name] = value
        if isinstance(key, str) and "x" not in values:
            store.num_nodes = sum(values["num_sampled_nodes"])
    return data
