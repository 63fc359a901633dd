"""Times an epoch of subgraphs with prefetch on two threads, in turns with one thread without."""

from collections import deque
from collections.abc import Iterator
from statistics import median
from zlib import crc32

import numpy as np

import hopyard as hy
from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.live.changing import FANOUTS, seconds
from tools.bench.queries.database import snapshot
from tools.bench.rows.checks import require

# About the training set of ogbn-products.
SEEDS = 200_000
TURNS = 7
NEED = 1.7


def time_epoch(graph: Graph) -> None:
    query = snapshot(graph).prepare(
        f'V("n").limit({SEEDS}).shuffle().batch(1024).subgraph("e", {FANOUTS})'
    )

    def epoch(threads: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        hy.set_num_threads(threads)
        for batch in query.batches(seed=seed, prefetch=0 if threads == 1 else 4):
            sub = batch["subgraph"]
            yield sub.edge_index[EDGE], sub.nodes[NODE].index

    alone, prefetched = (
        [[crc32(a.data) for a in batch] for batch in epoch(n, TURNS)] for n in (1, 2)
    )
    require(alone and alone == prefetched, "prefetch changes the batches")
    turns = [[seconds(deque, epoch(n, seed), maxlen=1) for n in (1, 2)] for seed in range(TURNS)]
    one, two = np.array(turns).T
    ratio = median(one / two)
    met = "yes" if ratio >= NEED else "**no**"
    print(
        "| Workload | One thread | Two, with prefetch | Ratio | Need | Met |\n"
        "| --- | --: | --: | --: | --: | --- |\n"
        f"| An epoch of {len(alone)} subgraphs, 1,024 seeds, {FANOUTS} | {median(one):.2f} s"
        f" | {median(two):.2f} s | {ratio:.2f}x | {NEED}x | {met} |"
    )
