"""What the two loaders share."""

import abc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

import numpy as np
import torch
from torch_geometric.data import Data, HeteroData

import hopyard as hy
from hopyard.pyg._attributes import Attributes, Choice, Columns, Tensors
from hopyard.pyg._convert import is_hetero, stores_of, structure_of
from hopyard.pyg._epochs import Epochs, made_ahead
from hopyard.pyg._relations import Triple, choose_relations, find_relation
from hopyard.pyg._sampling import Sample, Sampler, to_data
from hopyard.pyg._tensors import Array, to_array

Graph: TypeAlias = hy.Snapshot | Data | HeteroData
Fanouts = Sequence[int] | Mapping[Any, Sequence[int]]

_MOST_THREADS = 4


class Options(TypedDict, total=False):
    """The keywords of Loader."""

    x: Choice
    y: Choice
    edge_attr: Choice
    node_attrs: Choice
    edge_attrs: Choice
    edge_types: Sequence[str | Triple] | None
    hetero: bool | None
    replace: bool
    disjoint: bool
    temporal_strategy: str
    time_attr: str | None
    weight_attr: str | None
    where: str | dict[str, str] | None
    window: Any
    transform: Callable[[Any], Any] | None
    batch_size: int
    shuffle: bool
    drop_last: bool
    sampler: Iterable[int] | None
    seed: int | None
    generator: torch.Generator | None
    rank: int
    world_size: int
    num_workers: int | None
    prefetch_factor: int | None
    pin_memory: bool
    subgraph_type: str
    is_sorted: bool
    filter_per_worker: bool | None
    persistent_workers: bool


class Loader(abc.ABC):
    def __init__(
        self,
        data: Graph,
        num_neighbors: Fanouts,
        read_inputs: Callable[[], int],
        is_typed: bool,
        *,
        x: Choice = None,
        y: Choice = None,
        edge_attr: Choice = None,
        node_attrs: Choice = None,
        edge_attrs: Choice = None,
        edge_types: Sequence[str | Triple] | None = None,
        hetero: bool | None = None,
        replace: bool = False,
        disjoint: bool = False,
        temporal_strategy: str = "uniform",
        time_attr: str | None = None,
        weight_attr: str | None = None,
        where: str | dict[str, str] | None = None,
        window: Any = None,
        transform: Callable[[Any], Any] | None = None,
        batch_size: int = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        sampler: Iterable[int] | None = None,
        seed: int | None = None,
        generator: torch.Generator | None = None,
        rank: int = 0,
        world_size: int = 1,
        num_workers: int | None = None,
        prefetch_factor: int | None = None,
        pin_memory: bool = False,
        subgraph_type: str = "directional",
        # These tune PyG's sorting and its worker processes, of which there are none here.
        is_sorted: bool = False,
        filter_per_worker: bool | None = None,
        persistent_workers: bool = False,
    ) -> None:
        if getattr(subgraph_type, "value", subgraph_type) != "directional":
            raise hy.ArgumentError(
                'the only subgraph_type is "directional"; a transform can add edges'
            )
        is_snapshot = isinstance(data, hy.Snapshot)
        graph = (
            data if isinstance(data, hy.Snapshot) else structure_of(data, time_attr, weight_attr)
        )
        schema = graph.schema
        if not is_snapshot:
            hetero = isinstance(data, HeteroData)
            edge_types = edge_types or [key for key in stores_of(data) if not isinstance(key, str)]
        if isinstance(num_neighbors, Mapping):
            fanouts = [(find_relation(schema, key), own) for key, own in num_neighbors.items()]
            is_typed = True
        else:
            fanouts = [(own, num_neighbors) for own in choose_relations(schema, edge_types)]
        if not fanouts:
            raise hy.SchemaError("the graph has no edge type to sample")

        attributes: Attributes
        if is_snapshot:
            relations = [relation for relation, _ in fanouts]
            attributes = Columns(
                schema,
                relations,
                x=x,
                y=y,
                edge_attr=edge_attr,
                node_attrs=node_attrs,
                edge_attrs=edge_attrs,
            )
        elif any(own is not None for own in (x, y, edge_attr, node_attrs, edge_attrs)):
            raise hy.ArgumentError(
                "batches of a Data have all its attributes; columns are a snapshot's"
            )
        else:
            attributes = Tensors(data, stores_of(data))

        self.data = data
        self.transform = transform
        self._hetero = is_hetero(
            is_typed or None if hetero is None else hetero, len(schema.nodes), len(fanouts)
        )
        self._sampler = Sampler(
            graph,
            fanouts,
            attributes,
            replace=replace,
            disjoint=disjoint,
            temporal_strategy=temporal_strategy,
            time_attr=time_attr,
            weight_attr=weight_attr,
            limits={"where": where, "window": window},
        )
        self.dataset = range(read_inputs())
        self.batch_size = batch_size
        self._epochs = Epochs(
            len(self.dataset),
            batch_size,
            shuffle,
            drop_last,
            sampler,
            seed,
            generator,
            rank,
            world_size,
        )
        self._threads = (
            min(hy.get_num_threads(), _MOST_THREADS) if num_workers is None else num_workers
        )
        self._ahead = self._threads * (1 if prefetch_factor is None else prefetch_factor)
        if self._threads < 0 or (self._threads and self._ahead < 1):
            raise hy.ArgumentError("num_workers cannot be negative, nor prefetch_factor below 1")
        self._pins = pin_memory and graph.device == "cpu" and torch.cuda.is_available()

    def metadata(self) -> tuple[list[str], list[Triple]]:
        """The node types and edge types of the batches, as `to_hetero` takes them."""
        return list(self._sampler.schema.nodes), [own.triple for own in self._sampler.relations]

    def set_epoch(self, epoch: int) -> None:
        """With `seed`, the next pass replays this epoch. Passes count from 0 by themselves."""
        self._epochs.epoch = epoch

    def __len__(self) -> int:
        return len(self._epochs)

    def __iter__(self) -> Iterator[Any]:
        batches = made_ahead(self._make, self._epochs.next(), self._threads, self._ahead)
        return batches if self.transform is None else map(self.transform, batches)

    def __call__(self, index: Any) -> Any:
        """The batch of the inputs at these positions."""
        batch = self._make(
            (to_array(index).ravel(), np.random.default_rng(self._epochs.fresh_seed()))
        )
        return batch if self.transform is None else self.transform(batch)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.dataset)} inputs in {len(self)} batches)"

    def _make(self, job: tuple[Array, np.random.Generator]) -> Data | HeteroData:
        batch = to_data(self._sample(*job), self._hetero)
        return batch.pin_memory() if self._pins else batch

    @abc.abstractmethod
    def _sample(self, positions: Array, random: np.random.Generator) -> Sample:
        """Around the inputs at these positions. Runs on any thread."""
