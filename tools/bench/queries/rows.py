"""The questions put to Hopyard and Ladybug. Both sides' rows must equal those that NumPy gives."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.queries.columns import node_columns
from tools.bench.rows.checks import require
from tools.bench.rows.inputs import distinct_nodes
from tools.bench.rows.row import MICROSECONDS, MILLISECONDS, Check, Draw, Inputs, Row

Answer = list[tuple[Any, ...]]
NEAREST = 10


class LadybugAnswer(Answer):
    """Ladybug 0.24's fast two-hop count takes parallel edges into a node of more than 2,048 edges
    for one. Its exact plans are several times slower, so exactly that shortfall is allowed."""


def parameters(graph: Graph, inputs: Inputs) -> dict[str, Any]:
    """A question's one input is `$x`."""
    if not inputs:
        return {}
    value = graph.ids(NODE, inputs[0]) if inputs[0].dtype.kind == "i" else inputs[0]
    return {"x": value.item() if value.size == 1 else value}


def _require_equal(rows: Answer, columns: Iterable[np.ndarray]) -> None:
    """In any order."""
    expected = sorted(zip(*(column.tolist() for column in columns), strict=True))
    for found, wanted in zip(sorted(rows), expected, strict=True):
        for a, b in zip(found, wanted, strict=True):
            same = math.isclose(a, b) if isinstance(b, float) else a == b
            require(same, f"{found} for {wanted}")


def _check_lookup(graph: Graph, inputs: Inputs, rows: Answer) -> None:
    nodes = node_columns(graph)
    _require_equal(rows, (nodes[name][inputs[0]] for name in ("id", "level", "region", "score")))


@cache
def _two_hop_paths(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """From each node: all, and those that LadybugAnswer may count."""
    src, dst = graph.mapped(f"{EDGE}.src"), graph.mapped(f"{EDGE}.dst")
    degrees = np.bincount(src, minlength=graph.nodes[NODE])
    long = degrees[dst] > 2048
    pairs, copies = np.unique([src[long], dst[long]], axis=1, return_counts=True)
    paths = np.bincount(src, degrees[dst], len(degrees))
    return paths, paths - np.bincount(pairs[0], (copies - 1) * degrees[pairs[1]], len(degrees))


def _check_two_hops(graph: Graph, inputs: Inputs, rows: Answer) -> None:
    exact, short = (int(paths[inputs].sum()) for paths in _two_hop_paths(graph))
    if not (isinstance(rows, LadybugAnswer) and rows == [(short,)]):
        _require_equal(rows, [np.array([exact])])


@cache
def _distinct(graph: Graph, column: str) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(graph.mapped(column), return_inverse=True)


def _check_groups(key: str, value: str, chosen: Callable[[Graph, np.ndarray], np.ndarray]) -> Check:
    """Each key with its count and its mean value, over the chosen rows of the two columns."""

    def check(graph: Graph, inputs: Inputs, rows: Answer) -> None:
        (keys, numbers), kept = _distinct(graph, key), chosen(graph, inputs[0])
        counts, sums = (
            np.bincount(numbers[kept], each) for each in (None, graph.mapped(value)[kept])
        )
        found = counts.nonzero()
        _require_equal(rows, [keys[found], counts[found], sums[found] / counts[found]])

    return check


def _above(column: str) -> Callable[[Graph, np.ndarray], np.ndarray]:
    return lambda graph, least: graph.mapped(column) > least


def _after_hop(graph: Graph, least: np.ndarray) -> np.ndarray:
    starts = graph.mapped(SCORE) > least
    return graph.mapped(f"{EDGE}.dst").compress(starts[graph.mapped(f"{EDGE}.src")])


@cache
def _quantiles(graph: Graph, column: str, share: float) -> tuple[float, float]:
    low, high = np.quantile(graph.mapped(column), [1 - 1.1 * share, 1 - 0.9 * share])
    return low, high


def _passing(share: float, column: str) -> Draw:
    """A bound that about this share of the column exceeds."""
    return lambda graph, rng: (rng.uniform(*_quantiles(graph, column, share), size=1),)


def _any_vector(graph: Graph, rng: np.random.Generator) -> Inputs:
    return (rng.standard_normal(graph.mapped(f"{NODE}.emb")[0].shape).astype(np.float32),)


def _check_nearest(graph: Graph, inputs: Inputs, rows: Answer) -> None:
    """By distance, since nodes may tie."""
    nodes = node_columns(graph)
    distances = np.linalg.norm(nodes["emb"] - inputs[0], axis=1)
    found = distances[np.isin(nodes["id"], [id for (id,) in rows])]
    np.testing.assert_allclose(np.sort(found), np.sort(distances)[:NEAREST], rtol=1e-5)


def _row(name: str, title: str, draw: Draw, check: Check, **targets: Any) -> Row:
    unit = MICROSECONDS if name.endswith(("_1", "_1000")) else MILLISECONDS
    return Row(name=name, title=title, job=name, unit=unit, draw=draw, check=check, **targets)


SCORE, WEIGHT = f"{NODE}.score", f"{EDGE}.weight"
_ONE, _THOUSAND = distinct_nodes(1), distinct_nodes(1000)
_HOPS, _GROUPS = {"need": 2, "goal": 5}, {"need": 1, "goal": 2}
_ROWS = [
    _row("lookup_1", "Lookup of one node", _ONE, _check_lookup, need=10, goal=50),
    _row("lookup_1000", "Lookup of 1,000 nodes", _THOUSAND, _check_lookup, need=10, goal=30),
    _row("two_hops_1", "Two-hop count from one node", _ONE, _check_two_hops, **_HOPS),
    _row("two_hops_1000", "Two-hop count from 1,000 nodes", _THOUSAND, _check_two_hops, **_HOPS),
    _row("two_hops_all", "Two-hop count from every node", lambda *_: (), _check_two_hops, **_HOPS),
    _row(
        "group_int",
        "Half of the nodes, grouped by an `INT`",
        _passing(0.5, SCORE),
        _check_groups(f"{NODE}.level", SCORE, _above(SCORE)),
        **_GROUPS,
    ),
    _row(
        "group_string",
        "Half of the nodes, grouped by a `STRING`",
        _passing(0.5, SCORE),
        _check_groups(f"{NODE}.region", SCORE, _above(SCORE)),
        **_GROUPS,
    ),
    _row(
        "group_edges",
        "Half of the edges, grouped by an `INT`",
        _passing(0.5, WEIGHT),
        _check_groups(f"{EDGE}.grade", WEIGHT, _above(WEIGHT)),
        **_GROUPS,
    ),
    _row(
        "group_hop",
        "A hop from a tenth of the nodes, grouped by a `STRING`",
        _passing(0.1, SCORE),
        _check_groups(f"{NODE}.region", SCORE, _after_hop),
        **_GROUPS,
    ),
    _row(
        "nearest", f"The {NEAREST} nearest vectors, exactly", _any_vector, _check_nearest, need=None
    ),
]
ROWS = {row.name: row for row in _ROWS}
