"""A job's input, as every side's environment can read it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.imports.jobs import STRING_PREFIX, Job
from tools.bench.rows.checks import require, spots


class Source(NamedTuple):
    graph: Graph
    job: Job

    @property
    def nodes(self) -> int:
        return self.graph.nodes[NODE]

    @property
    def edges(self) -> int:
        return round(self.graph.relations[0].size * self.job.share)

    @property
    def node_file(self) -> Path:
        return self._file("nodes", "csv")

    @property
    def edge_file(self) -> Path:
        return self._file(f"{self.edges}-edges{'-weighted' * self.job.weights}", self.job.format)

    @property
    def files(self) -> list[Path]:
        return [self.node_file, self.edge_file] if self.job.format else []

    def _file(self, name: str, suffix: str | None) -> Path:
        return self.graph.folder / "imports" / f"{name}{'-strings' * self.job.string_ids}.{suffix}"

    def column(self, name: str) -> np.ndarray:
        return self.graph.mapped(f"{EDGE}.{name}")[: self.edges]

    def ends(self, order: tuple[str, str] = ("src", "dst")) -> np.ndarray:
        """A new (2, edges) array of int64."""
        return np.stack([self.column(end) for end in order], dtype=np.int64)

    def ids(self, numbers: np.ndarray) -> np.ndarray:
        if self.job.string_ids:
            return np.char.add(STRING_PREFIX, numbers.astype(str))
        return numbers.astype(np.int64)

    def seeds(self) -> np.ndarray:
        """The numbers of some nodes that have edges."""
        return self.column("src").take(spots(self.edges))

    def check(self, count: int, neighbours: Callable[[Any], Any]) -> None:
        """`neighbours` takes an id, and gives the ids that its edges lead to in any order."""
        require(count == self.edges, f"there are {count} edges, not {self.edges}")
        seeds, chosen = self.seeds(), np.zeros(self.nodes, bool)
        chosen[seeds] = True
        rows = np.flatnonzero(chosen[self.column("src")])
        src, dst = (self.ids(self.column(end)[rows]) for end in ("src", "dst"))
        for seed in self.ids(seeds).tolist():
            found = np.ravel(neighbours(seed)).tolist()
            require(sorted(found) == sorted(dst[src == seed]), f"the neighbours of {seed} differ")
