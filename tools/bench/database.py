"""Imports a cached graph into Hopyard, in a process of its own so that the memory is given back.

Usage: database GRAPH_FOLDER [--rebuild]
"""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np

import hopyard as hy
from tools.bench.graphs.graph import DIMENSIONS, Graph

NODE_COLUMNS = ("id", "emb", "emb_half")


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = perf_counter()
    yield
    print(f"  {what}: {perf_counter() - start:.2f} s", flush=True)


def opens(path: Path) -> bool:
    try:
        with closing(hy.open(str(path), read_only=True)) as db:
            db.snapshot()
    except hy.Error as error:
        print(f"The cached database does not open: {error}")
        return False
    return True


def import_graph(graph: Graph, db: "hy.Database") -> None:
    id_type = "STRING" if graph.string_ids else "INT"
    for name, count in graph.nodes.items():
        db.execute(
            f"CREATE NODE {name}"
            f" (id {id_type}, emb FLOAT[{DIMENSIONS}], emb_half HALF[{DIMENSIONS}])"
        )
        nodes = {column: np.load(graph.path(f"{name}.{column}")) for column in NODE_COLUMNS}
        with timed(f"{count:,} nodes of {name}"):
            db.import_nodes(name, nodes)
        del nodes
    for name, source, target, count in graph.relations:
        db.execute(
            f"CREATE EDGE {name} FROM {source} TO {target} (weight FLOAT WEIGHT, at INT TIME)"
        )
        edges = {
            "src": graph.ids(source, graph.mapped(f"{name}.src")),
            "dst": graph.ids(target, graph.mapped(f"{name}.dst")),
            "weight": np.load(graph.path(f"{name}.weight")),
            "at": graph.mapped(f"{name}.time").astype(np.int64),
        }
        with timed(f"{count:,} edges of {name}, to the first sample"):
            db.import_edges(name, edges)
            db.snapshot().sample_layers(edges["src"][:1], name, [10])
        del edges


def build(path: Path, fill: Callable[["hy.Database"], None], rebuild: bool) -> None:
    if not rebuild and path.exists() and opens(path):
        return
    print(f"Importing into {path}", flush=True)
    # An interrupted import leaves a database that opens, so it gets its name only when whole.
    partial = path.with_stem("partial")
    for stale in (path, partial):
        shutil.rmtree(stale, ignore_errors=True)
    with closing(hy.open(str(partial))) as db:
        fill(db)
    partial.rename(path)


def main(folder: str, *flags: str) -> None:
    graph = Graph.open(Path(folder))
    build(graph.database, lambda db: import_graph(graph, db), "--rebuild" in flags)


if __name__ == "__main__":
    main(*sys.argv[1:])
