"""A graph that is too large for one machine, spread over Ray actors. Needs `hopyard[ray]`."""

from hopyard.ray._graph import ShardedGraph, Traffic, open
from hopyard.ray._load import load

__all__ = ["ShardedGraph", "Traffic", "load", "open"]
