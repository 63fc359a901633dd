"""Random graphs with the size and the degree distribution of ogbn-products.

Each is a directed configuration model: a node gets a log-normal number of edge ends, and the ends
are paired at random. As in a real graph, a hop therefore favours nodes of high degree.
"""

from collections.abc import Callable

import numpy as np

from tools.bench.graphs.attributes import EdgeList, Structure
from tools.bench.graphs.graph import EDGE, NODE

NODES = 2_449_029
EDGES = 123_718_280
MEAN_DEGREE = EDGES / NODES
MEDIAN_DEGREE = 26
HUB_DEGREE = 10_000_000


def _shuffled_ends(rng: np.random.Generator, nodes: int, edges: int) -> np.ndarray:
    """Exactly `edges` node numbers, among which every node appears."""
    sigma = np.sqrt(2 * np.log(MEAN_DEGREE / MEDIAN_DEGREE))
    beyond_first = np.maximum(rng.lognormal(np.log(MEDIAN_DEGREE), sigma, nodes) - 1, 0).cumsum()
    # Rounding the running total keeps the sum exact.
    totals = np.rint(beyond_first * ((edges - nodes) / beyond_first[-1])).astype(np.int64)
    ends = np.repeat(np.arange(nodes, dtype=np.int32), 1 + np.diff(totals, prepend=0))
    rng.shuffle(ends)
    return ends


def _one_type(rng: np.random.Generator, nodes: int, edges: int) -> Structure:
    src = _shuffled_ends(rng, nodes, edges)
    wired = EdgeList(NODE, NODE, src, rng.permutation(src))
    return Structure({NODE: np.arange(nodes)}, {EDGE: wired})


def products(rng: np.random.Generator, scale: float = 1) -> Structure:
    return _one_type(rng, int(NODES * scale), int(EDGES * scale))


def tenth(rng: np.random.Generator) -> Structure:
    return _one_type(rng, NODES // 10, EDGES // 10)


def strings(rng: np.random.Generator) -> Structure:
    base = tenth(rng)
    return base._replace(ids={NODE: np.array([f"node-{number}" for number in base.ids[NODE]])})


def hub(rng: np.random.Generator) -> Structure:
    base = tenth(rng)
    node, edges = len(base.ids[NODE]), base.edges[EDGE]
    src = np.concatenate([edges.src, np.full(HUB_DEGREE, node, dtype=np.int32)])
    dst = np.concatenate([edges.dst, rng.integers(node, size=HUB_DEGREE, dtype=np.int32)])
    order = rng.permutation(len(src))
    wired = EdgeList(NODE, NODE, src[order], dst[order])
    return Structure({NODE: np.arange(node + 1)}, {EDGE: wired}, hub=node)


def typed(rng: np.random.Generator) -> Structure:
    nodes = {"user": 150_000, "item": 80_000, "shop": 15_000}

    def wire(source: str, target: str) -> EdgeList:
        count = round(nodes[source] * MEAN_DEGREE)
        src, dst = (_shuffled_ends(rng, nodes[end], count) for end in (source, target))
        return EdgeList(source, target, src, dst)

    return Structure(
        {name: np.arange(count) for name, count in nodes.items()},
        {
            "buys": wire("user", "item"),
            "seen_by": wire("item", "user"),
            "sold_at": wire("item", "shop"),
            "promotes": wire("shop", "item"),
        },
    )


GENERATORS: dict[str, Callable[[np.random.Generator], Structure]] = {
    generator.__name__: generator for generator in (products, tenth, strings, hub, typed)
}
