"""A copy of a cached database, and random changes to it."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import hopyard as hy
from tools.bench.graphs.graph import EDGE, NODE, TIME_SPAN, Graph
from tools.bench.memory import private_kibibytes

FANOUTS = [15, 10, 5]


class Changing:
    def __init__(self, graph: Graph, path: Path) -> None:
        hy.open(graph.database, read_only=True).backup(path)
        self.graph, self.path, self.db = graph, path, hy.open(path)
        self.rng = np.random.default_rng()
        self._ids = np.array(graph.mapped(f"{NODE}.id"))
        self._clock = TIME_SPAN

    def nodes(self, count: int) -> np.ndarray:
        return self._ids[self.rng.integers(len(self._ids), size=count)]

    def new_edges(self, count: int) -> dict[str, np.ndarray]:
        """Between random nodes, and later than all before."""
        self._clock += 1
        return {
            "src": self.nodes(count),
            "dst": self.nodes(count),
            "weight": self.rng.lognormal(size=count).astype(np.float32),
            "at": np.full(count, self._clock),
        }

    def commit(self, edges: dict[str, np.ndarray], deleted: np.ndarray | None = None) -> None:
        with self.db.transaction() as tx:
            tx.add_edges(EDGE, edges)
            if deleted is not None:
                tx.delete_edges(EDGE, deleted)


def seconds(call: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
    start = perf_counter()
    call(*arguments, **keywords)
    return perf_counter() - start


def spread(times: list[float]) -> str:
    median, high = np.percentile(times, [50, 99]) * 1e3
    return f"{median:.3g} ms; p99 {high:.3g} ms"


def private_megabytes() -> float:
    return private_kibibytes() / 1e3


def show(workload: str, result: str, need: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else "yes" if met else "**no**"
    print(f"| {workload} | {result} | {need} | {verdict} |", flush=True)
