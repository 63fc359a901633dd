"""Usage: requests GRAPH_FOLDER SECONDS. Each row lasts twenty times the seconds."""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

import hopyard as hy
from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.live.changing import Changing, seconds, show, spread

EDGES_PER_SECOND = 50_000
COMMITS_PER_SECOND = 100
HOP = f'.outV("{EDGE}").sample(10)'
QUERY = f'V("{NODE}", $id){HOP}{HOP}.embeddingAgg("emb", "mean")'


def write(folder: Path, address: str, duration: float, clock: int) -> float:
    """Gives the edges that it has committed in each second."""
    db, rng = hy.connect(address), np.random.default_rng()
    ids, size = (
        np.array(Graph.open(folder).mapped(f"{NODE}.id")),
        EDGES_PER_SECOND // COMMITS_PER_SECOND,
    )
    start, commits = perf_counter(), 0
    while perf_counter() < start + duration:
        src, dst = ids[rng.integers(len(ids), size=(2, size))]
        with db.transaction() as tx:
            at = np.full(size, clock + commits)
            tx.add_edges(EDGE, {"src": src, "dst": dst, "weight": rng.random(size), "at": at})
        commits += 1
        sleep(max(0, start + commits / COMMITS_PER_SECOND - perf_counter()))
    return commits * size / (perf_counter() - start)


def ask(folder: Path, address: str, duration: float, is_query: bool) -> list[float]:
    """Each request reads the latest version, for one random node."""
    db = hy.connect(address)
    ids = np.random.default_rng().choice(Graph.open(folder).mapped(f"{NODE}.id"), 1 << 20).tolist()

    def request(node: int) -> np.ndarray:
        if is_query:
            return db.execute(QUERY, {"id": node})["emb"]
        return db.snapshot().aggregate([node], EDGE, [10, 10], "emb", "mean")

    assert request(ids[0]).shape == (1, 100)
    times: list[float] = []
    end = perf_counter() + duration
    while perf_counter() < end:
        times.append(seconds(request, ids[len(times) % len(ids)]))
    return times


def main(folder: str, scale: str) -> None:
    graph, duration = Graph.open(Path(folder)), 20 * float(scale)
    print("| Workload | Result | Need | Met |\n| --- | --- | --- | --- |")
    with (
        tempfile.TemporaryDirectory(dir=folder) as scratch,
        tempfile.TemporaryDirectory() as sockets,
        hy.serve(Changing(graph, Path(scratch) / "served.hy").db, f"unix:{sockets}/s") as server,
        ProcessPoolExecutor(5, multiprocessing.get_context("spawn")) as pool,
    ):
        shared = graph.folder, server.address
        pool.submit(ask, *shared, duration / 4, True).result()  # Maps the pages.
        for row, (clients, is_query) in enumerate([(1, True), (1, False), (4, True)]):
            writer = pool.submit(write, *shared, duration + 1, (row + 1) << 40)
            readers = [pool.submit(ask, *shared, duration, is_query) for _ in range(clients)]
            times = [time for reader in readers for time in reader.result()]
            title = "One query" if is_query else "`snapshot()`, then `aggregate`"
            result = f"{spread(times)}; {len(times) / duration:,.0f} requests/s"
            need = ("p99 under 1 ms", np.percentile(times, 99) < 1e-3) if clients == 1 else ()
            who = "1 client" if clients == 1 else f"{clients} clients"
            show(f"{title}, {who}, beside {writer.result():,.0f} edges/s", result, *need)


if __name__ == "__main__":
    main(*sys.argv[1:])
