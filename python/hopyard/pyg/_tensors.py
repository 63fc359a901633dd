"""Arrays as tensors, and tensors as arrays."""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.dlpack import from_dlpack

from hopyard._core import DeviceArray, Nodes, Snapshot
from hopyard.errors import ArgumentError

Array = NDArray[Any]

_HUGE = 4 << 20


def to_tensor(values: Any) -> torch.Tensor:
    """Shares the memory, unless that is the database's. Times become nanoseconds."""
    if isinstance(values, DeviceArray):
        return from_dlpack(values)
    if values.dtype.kind == "M":
        values = values.view(np.int64)
    return torch.from_numpy(values if values.flags.writeable else values.copy())


def select(values: torch.Tensor, axis: int, index: torch.Tensor) -> torch.Tensor:
    """As index_select. NumPy's memory has huge pages, which spares most page faults."""
    if not values.is_cpu or values.requires_grad or values.layout != torch.strided:
        return values.index_select(axis, index)
    shape = list(values.shape)
    shape[axis] = len(index)
    size = math.prod(shape) * values.element_size()
    if size < _HUGE:
        return values.index_select(axis, index)
    out = torch.from_numpy(np.empty(size, np.uint8)).view(values.dtype).view(shape)
    return torch.index_select(values, axis, index, out=out)


def to_array(values: Any) -> Array:
    if isinstance(values, torch.Tensor):
        return values.detach().cpu().numpy()
    return np.asarray(values)


def to_indexes(graph: Snapshot, node_type: str, nodes: Any) -> Array:
    """Flat. Raises unless each is a node of the graph."""
    if isinstance(nodes, Nodes):
        nodes = graph.get_nodes(node_type, nodes).index
    indexes = _real(graph.get_nodes(node_type, index=to_array(nodes))).index
    return to_array(indexes).ravel()


def to_ids(graph: Snapshot, node_type: str, nodes: Any) -> Array:
    """As to_indexes."""
    return to_array(_real(graph.get_nodes(node_type, nodes)).ids).ravel()


def _real(nodes: Nodes) -> Nodes:
    if not to_array(to_tensor(nodes.mask)).all():
        raise ArgumentError(f'the "{nodes.type}" nodes of a loader cannot be padding')
    return nodes
