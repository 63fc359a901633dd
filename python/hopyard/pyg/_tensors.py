"""Arrays as tensors, and tensors as arrays."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.dlpack import from_dlpack

from hopyard._core import DeviceArray, Nodes, Snapshot
from hopyard.errors import ArgumentError

Array = NDArray[Any]


def to_tensor(values: Any) -> torch.Tensor:
    """Shares the memory, unless that is the database's. Times become nanoseconds."""
    if isinstance(values, DeviceArray):
        return from_dlpack(values)
    if values.dtype.kind == "M":
        values = values.view(np.int64)
    return torch.from_numpy(values if values.flags.writeable else values.copy())


def to_array(values: Any) -> Array:
    if isinstance(values, torch.Tensor):
        return values.detach().cpu().numpy()
    return np.asarray(values)


def to_indexes(graph: Snapshot, node_type: str, nodes: Any) -> Array:
    """Flat. Raises unless each is a node of the graph."""
    if isinstance(nodes, Nodes):
        nodes = graph.get_nodes(node_type, nodes).index
    indexes = to_array(graph.get_nodes(node_type, index=to_array(nodes)).index).ravel()
    if (indexes < 0).any():
        raise ArgumentError(f'the "{node_type}" nodes of a loader cannot be padding')
    return indexes
