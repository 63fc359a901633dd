"""Times one side on request, inside that side's environment.

Usage: worker SUITE SIDE GRAPH_FOLDER
Each line of input is a JSON list: a method of Side, then its arguments. Each line of output is a
JSON list: what it returned, and the error that it raised instead.
"""

import json
import os
import pkgutil
import sys
import traceback
from importlib import import_module
from pathlib import Path

from tools.bench.contender import CONTENDERS
from tools.bench.graphs.graph import Graph
from tools.bench.timing import Timer


class Side:
    def __init__(self, suite: str, name: str, graph: Graph) -> None:
        self._graph = graph
        self._timer: Timer | None = None
        self._rows = import_module(f"{suite}.rows").ROWS
        self._package = import_module(f"{suite}.sides.{name}")
        # Importing a side's modules registers its contenders.
        for module in pkgutil.iter_modules(getattr(self._package, "__path__", [])):
            import_module(f"{self._package.__name__}.{module.name}")

    def versions(self) -> str:
        return self._package.versions()

    def contenders(self, row: str) -> list[str]:
        return list(CONTENDERS[self._rows[row].job])

    def start(self, row: str, contender: str) -> bool:
        """False where the contender has no way to do this variant of the job."""
        self._timer = None
        self._package.set_threads(1)
        if call := CONTENDERS[self._rows[row].job][contender](self._graph, self._rows[row]):
            self._timer = Timer(self._graph, self._rows[row], call)
        return self._timer is not None

    def turn(self, threads: int, seconds: float) -> list[float]:
        self._package.set_threads(threads)
        return self._timer.turn(seconds)


def main(suite: str, name: str, folder: str) -> None:
    # Libraries print to standard output, so the replies keep it for themselves.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    side = Side(suite, name, Graph.open(Path(folder)))
    for method, *arguments in map(json.loads, sys.stdin):
        try:
            reply = getattr(side, method)(*arguments), None
        except Exception as error:
            traceback.print_exc()
            first_line = str(error).strip().partition("\n")[0]
            reply = None, f"{type(error).__name__}: {first_line}"
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
