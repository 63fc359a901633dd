"""Finds a graph in the cache, making it first if it is not there."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tools.bench.graphs.attributes import Structure, write_graph
from tools.bench.graphs.edge_file import read_edge_file
from tools.bench.graphs.graph import Graph
from tools.bench.graphs.synthetic import GENERATORS, products


def cached_graph(cache: Path, choice: str, seed: int) -> Graph:
    """`choice` is a generator's name or the path of an edge list."""
    generator = GENERATORS.get(choice)
    folder = cache / f"{choice if generator else _name_by_content(Path(choice))}-seed{seed}"
    return _cached(folder, generator or (lambda _: read_edge_file(Path(choice))), seed)


def scaled_graph(cache: Path, scale: float, seed: int) -> Graph:
    """`products` with `scale` times the nodes and edges."""
    name = {1: "products", 0.1: "tenth"}.get(scale, f"products-x{scale:g}")
    return _cached(cache / f"{name}-seed{seed}", lambda rng: products(rng, scale), seed)


def _cached(folder: Path, make: Callable[[np.random.Generator], Structure], seed: int) -> Graph:
    if not Graph.is_complete(folder):
        print(f"Making the graph in {folder}", file=sys.stderr)
        rng = np.random.default_rng(seed)
        write_graph(folder, make(rng), rng)
    return Graph.open(folder)


def _name_by_content(path: Path) -> str:
    if not path.is_file():
        raise ValueError(f"{path} is neither a file nor one of: {', '.join(GENERATORS)}")
    with path.open("rb") as file:
        return f"{path.stem}-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}"
