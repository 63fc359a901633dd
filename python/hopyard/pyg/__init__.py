"""Loaders and conversions for PyTorch Geometric, whose conventions rule here.

Integers, given or returned, are indexes (`Nodes.index`) and never ids.
"""

from hopyard.pyg._convert import from_pyg, to_pyg
from hopyard.pyg._link_loader import LinkNeighborLoader
from hopyard.pyg._node_loader import NeighborLoader

__all__ = ["LinkNeighborLoader", "NeighborLoader", "from_pyg", "to_pyg"]
