"""Times prepared queries in turns with the typed calls that do the same, on one thread."""

from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import hopyard as hy
from tools.bench.contender import Call
from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.queries.database import snapshot
from tools.bench.rows.checks import require
from tools.bench.rows.inputs import distinct_nodes
from tools.bench.rows.row import MICROSECONDS, Row
from tools.bench.sides.hopyard.snapshot import as_ids
from tools.bench.timing import Timer

TURNS = 61
Arrays = tuple[np.ndarray, ...]


class Pair(NamedTuple):
    """Each side makes a value, and then reads the same arrays from it."""

    steps: str
    read_result: Callable[[hy.Result], Arrays]
    typed: Callable[[hy.Snapshot, np.ndarray, int | None], Any]
    read_typed: Callable[[Any], Arrays]


def _columns(value: Any) -> Arrays:
    return value["level"], value["emb"]


PAIRS = {
    "`get_nodes` and two columns": Pair(
        ".values(level, emb)", _columns, lambda g, ids, seed: g.get_nodes(NODE, ids), _columns
    ),
    "`sample_layers`, [10,10]": Pair(
        '.outV("e").sample(10).alias("a").outV("e").sample(10).alias("b")',
        lambda result: (result["a"].index, result["b"].index),
        lambda g, ids, seed: g.sample_layers(ids, EDGE, [10, 10], seed=seed),
        lambda layers: (layers.layer_nodes(1).index, layers.layer_nodes(2).index),
    ),
    "`sample_subgraph`, [10,10]": Pair(
        '.subgraph("e", [10, 10])',
        lambda result: ((sub := result["subgraph"]).edge_index[EDGE], sub.nodes[NODE].index),
        lambda g, ids, seed: g.sample_subgraph(ids, EDGE, [10, 10], seed=seed),
        lambda sub: (sub.edge_index[EDGE], sub.nodes[NODE].index),
    ),
    "`aggregate`, 25 and `mean`": Pair(
        '.outV("e").sample(25).embeddingAgg("emb", "mean")',
        lambda result: (result["emb"],),
        lambda g, ids, seed: g.aggregate(ids, EDGE, [25], "emb", "mean", seed=seed),
        lambda means: (means,),
    ),
    "`sample_negatives`, 5": Pair(
        '.outNeg("e").sample(5).alias("a")',
        lambda result: (result["a"].index,),
        lambda g, ids, seed: g.sample_negatives(ids, EDGE, 5, seed=seed),
        lambda nodes: (nodes.index,),
    ),
    "`random_walk`, 20 steps": Pair(
        '.walk("e", 20)',
        lambda result: (result["walk"].index,),
        lambda g, ids, seed: g.random_walk(ids, EDGE, 20, seed=seed),
        lambda walks: (walks.index,),
    ),
}


def _timers(graph: Graph, pair: Pair, seeds: int) -> list[Timer]:
    g, (steps, read_result, typed, read_typed) = snapshot(graph), pair
    run, ids_of = g.prepare(f'V("n", $ids){steps}').run, as_ids(graph)

    def query(run: Callable[..., hy.Result], ids: np.ndarray, seed: int | None) -> hy.Result:
        return run({"ids": ids}, seed=seed)

    def check(graph: Graph, inputs: Arrays, _: object) -> None:
        (ids,) = ids_of(*inputs)
        both = zip(read_typed(typed(g, ids, 7)), read_result(query(run, ids, 7)), strict=True)
        require(all(np.array_equal(*arrays) for arrays in both), f"{steps} differs")

    row = Row(
        name="",
        title="",
        job="",
        unit=MICROSECONDS,
        draw=distinct_nodes(seeds),
        check=check,
        need=None,
    )
    # Both pass through as many Python functions.
    sides = (
        lambda ids: read_typed(typed(g, ids, None)),
        lambda ids: read_result(query(run, ids, None)),
    )
    return [Timer(graph, row, Call(ids_of, side, tuple)) for side in sides]


def time_overhead(graph: Graph, seconds: float) -> None:
    hy.set_num_threads(1)
    print("| On one thread | Seeds | Typed, µs | Prepared, µs | Ratio | µs more | Need | Met |")
    print("| --- | --: | --: | --: | --: | --: | --- | --- |")
    for title, pair in PAIRS.items():
        for seeds in (1, 1024):
            timers = _timers(graph, pair, seeds)
            turns = [
                [median(timer.turn(seconds / TURNS)) for timer in timers] for _ in range(TURNS)
            ]
            typed, prepared = np.array(turns).T
            ratio, more = median(prepared / typed), median(prepared - typed)
            print(
                f"| {title} | {seeds:,} | {median(typed):,.2f} | {median(prepared):,.2f}"
                f" | {ratio:.2f}x | {more:.2f} | 1.1x or 2 µs"
                f" | {'yes' if ratio <= 1.1 or more <= 2 else '**no**'} |",
                flush=True,
            )
