"""What a row of the table is: a job, its inputs, a check of its answer, and its targets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tools.bench.graphs.graph import Graph

Inputs = tuple[np.ndarray, ...]
Draw = Callable[[Graph, np.random.Generator], Inputs]
Check = Callable[[Graph, Inputs, Any], None]


class Unit(NamedTuple):
    label: str
    per_second: float
    # The items in one call. Without it they are the sampled edges, counted in the answer.
    items: Callable[[Inputs], int] | None = None


def per_input(label: str, per_second: float, items_each: int = 1) -> Unit:
    return Unit(label, per_second, lambda inputs: len(inputs[0]) * items_each)


NS_PER_EDGE = Unit("ns/edge", 1e9)
US_PER_SEED = per_input("µs/seed", 1e6)
MICROSECONDS = Unit("µs", 1e6, lambda _: 1)
MILLISECONDS = Unit("ms", 1e3, lambda _: 1)


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    title: str
    # Every contender registered under this name is timed.
    job: str
    unit: Unit
    draw: Draw
    check: Check
    # Least speed-ups or, if `absolute`, greatest times in the row's unit.
    need: float | None
    goal: float | None = None
    absolute: bool = False
    # A peer that gets a line in the table even when another is faster.
    reference: str | None = None
    # Peers that do an easier job. They get a line, but no target is set against them.
    unranked: tuple[str, ...] = ()
    # With more than one, the row compares Hopyard with itself on one thread.
    threads: int = 1
    graph_kinds: tuple[str, ...] = ("plain",)
    fanouts: tuple[int, ...] = ()
    column: str = "emb"
