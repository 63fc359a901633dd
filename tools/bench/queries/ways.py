"""Finds a side's fastest way to ask a question and fetch its answer."""

import sys
from statistics import median
from typing import Any

from tools.bench.contender import Call
from tools.bench.graphs.graph import Graph
from tools.bench.queries.rows import Answer
from tools.bench.rows.row import Row
from tools.bench.timing import Timer

THREADS = 2
TRIAL_SECONDS = 0.1


def arrow_rows(table: Any) -> Answer:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def trial(graph: Graph, row: Row, call: Call) -> float:
    """Its time, once its answer has been checked."""
    return median(Timer(graph, row, call).turn(TRIAL_SECONDS))


def fastest(graph: Graph, row: Row, calls: dict[str, Call]) -> Call:
    way = min(calls, key=lambda way: trial(graph, row, calls[way]))
    print(f"  {row.name}: {way}", file=sys.stderr)
    return calls[way]
