from typing import Any, Unpack

import numpy as np

import hopyard as hy
from hopyard.pyg._loader import Fanouts, Graph, Loader, Options
from hopyard.pyg._repeats import repeat_seeds
from hopyard.pyg._sampling import Sample, time_column
from hopyard.pyg._tensors import Array, to_array, to_ids, to_indexes


class NeighborLoader(Loader):
    """Batches of nodes with their sampled neighbourhoods, as PyG's loader of this name gives them.

    `data` is a snapshot, or PyG's own graph. `input_nodes` is `Nodes`, indexes, a mask, a node
    type, or a type and any of those. `x`, `y` and `edge_attr` name a snapshot's columns.
    """

    def __init__(
        self,
        data: Graph,
        num_neighbors: Fanouts,
        input_nodes: Any = None,
        input_time: Any = None,
        **options: Unpack[Options],
    ) -> None:
        node_type = None
        if isinstance(input_nodes, str):
            node_type, input_nodes = input_nodes, None
        elif (
            isinstance(input_nodes, tuple | list)
            and input_nodes
            and isinstance(input_nodes[0], str)
        ):
            node_type, input_nodes = input_nodes
        super().__init__(
            data,
            num_neighbors,
            lambda: self._read_inputs(node_type, input_nodes, input_time),
            node_type is not None,
            **options,
        )

    def _read_inputs(self, node_type: str | None, nodes: Any, times: Any) -> int:
        graph, types = self._sampler.graph, self._sampler.schema.nodes
        if node_type is None and not isinstance(nodes, hy.Nodes) and len(types) != 1:
            raise hy.ArgumentError(f"input_nodes must name one of the node types {list(types)}")
        self._type = node_type or (nodes.type if isinstance(nodes, hy.Nodes) else next(iter(types)))
        nodes = graph.get_nodes(self._type) if nodes is None else nodes
        if self._sampler.is_sharded and not isinstance(nodes, hy.Nodes):
            raise hy.ArgumentError("a sharded graph has no indexes; give input_nodes as Nodes")
        is_mask = not isinstance(nodes, hy.Nodes) and to_array(nodes).dtype == bool
        if is_mask and to_array(nodes).shape != (size := graph.index_size(self._type),):
            raise hy.ArgumentError(
                f"the mask has the shape {tuple(to_array(nodes).shape)}, for {size} nodes"
            )
        read = to_ids if self._sampler.is_sharded else to_indexes
        self._nodes = read(graph, self._type, np.flatnonzero(to_array(nodes)) if is_mask else nodes)
        self._input_ids = self._nodes if is_mask else np.arange(len(self._nodes))

        if times is None and self._sampler.time is not None:
            own = graph.get_nodes(self._type, self._sampler.nodes(self._type, self._nodes))
            column = time_column(types[self._type])
            if column is None or to_array(own.is_null(column.name)).any():
                raise hy.ArgumentError("time_attr needs input_time, or a time on every input node")
            times = own.timestamps
        self._times = (
            None if times is None else self._sampler.cutoffs(times, len(self._nodes), "input_time")
        )
        return len(self._nodes)

    def _sample(self, positions: Array, random: np.random.Generator) -> Sample:
        times = None if self._times is None else {self._type: self._times[positions]}
        sample = self._sampler.sample({self._type: self._nodes[positions]}, times, random)
        repeat_seeds(sample, self._type)
        store = sample.stores[self._type]
        store["input_id"] = sample.beside(self._input_ids[positions])
        store["batch_size"] = len(positions)
        if times is not None:
            store["seed_time"] = sample.beside(times[self._type])
        return sample
