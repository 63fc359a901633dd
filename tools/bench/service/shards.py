"""Usage: shards GRAPH_FOLDER. Runs in the tests' environment, which has Ray."""

import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path
from time import perf_counter

import numpy as np
import ray

import hopyard as hy
import hopyard.ray
from tools.bench.graphs.graph import DIMENSIONS, EDGE, NODE, Graph

SHARDS, FILES, BATCHES, IN_FLIGHT = 3, 4, 12, 4
FANOUTS = [15, 10, 5]
SCHEMA = f"""
    CREATE NODE {NODE} (id INT, emb FLOAT[{DIMENSIONS}]); CREATE EDGE {EDGE} FROM {NODE} TO {NODE}
"""


def load(whole: hy.Snapshot, folder: Path) -> hopyard.ray.ShardedGraph:
    whole.query(f"EXPORT V('{NODE}').values(id, emb) TO '{folder}/nodes.parquet'")
    for part in range(FILES):
        rows = f"E('{EDGE}').where(edge_id % {FILES} == {part}).values(src, dst)"
        whole.query(f"EXPORT {rows} TO '{folder}/edges-{part}.parquet'")
    start = perf_counter()
    files = {"nodes": {NODE: folder / "nodes.parquet"}, "edges": {EDGE: folder / "edges-*"}}
    graph = hopyard.ray.load(folder / "shards", SCHEMA, shards=SHARDS, **files)
    seconds = perf_counter() - start
    print(f"- {whole.num_edges(EDGE):,} edges load into {SHARDS} shards in {seconds:.1f} s")
    size = sum(file.stat().st_size for file in folder.glob("shards/**/*") if file.is_file())
    print(f"- The shards take {size / 1e6:,.0f} MB\n")
    return graph


def main(folder: str) -> None:
    whole = hy.open(Graph.open(Path(folder)).database, read_only=True).snapshot()
    ids, rng = whole.get_nodes(NODE).ids, np.random.default_rng()
    ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1")

    def structure(g: hy.Snapshot, seeds: np.ndarray) -> tuple[int, int]:
        sample = g.sample_subgraph(seeds, EDGE, FANOUTS)
        return len(sample.nodes[NODE]), len(sample.edges[EDGE])

    def with_vectors(g: hy.Snapshot, seeds: np.ndarray) -> tuple[int, int]:
        sample = g.sample_subgraph(seeds, EDGE, FANOUTS)
        return len(sample.nodes[NODE]["emb"]), len(sample.edges[EDGE])

    def mean(g: hy.Snapshot, seeds: np.ndarray) -> tuple[int, int]:
        return len(g.aggregate(seeds, EDGE, [10, 10], "emb", "mean")), 0

    def run(g: hy.Snapshot, work: Callable[..., tuple[int, int]]) -> tuple[float, np.ndarray]:
        start = perf_counter()
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            sizes = list(pool.map(lambda own: work(g, own), rng.choice(ids, (BATCHES, 1024))))
        return (perf_counter() - start) / BATCHES * 1e3, np.mean(sizes, axis=0)

    with tempfile.TemporaryDirectory(dir=folder) as scratch, load(whole, Path(scratch)) as graph:
        print("| 1,024 seeds | Nodes | Edges | Rounds | Messages", end=" ")
        print("| MB sent | MB received | ms | ms, embedded |")
        print("| --- |" + " --: |" * 8)
        for title, work in [
            ("Subgraph, [15,10,5]", structure),
            (f"The same with {DIMENSIONS} floats a node", with_vectors),
            ("`mean` over [10,10]", mean),
        ]:
            run(graph.snapshot(), work), run(whole, work)
            graph.traffic = hopyard.ray.Traffic()
            time, sizes = run(graph.snapshot(), work)
            rounds, messages, sent, received = np.divide(astuple(graph.traffic), BATCHES)
            cells = [f"{own:,.0f}" if own else "" for own in (*sizes, rounds, messages)]
            cells += [
                f"{own:.3g}" for own in (sent / 1e6, received / 1e6, time, run(whole, work)[0])
            ]
            print("|", title, "|", " | ".join(cells), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
