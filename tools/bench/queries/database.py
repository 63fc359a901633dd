"""As ../database.py, with the columns that the queries read."""

import sys
from functools import cache
from pathlib import Path

import hopyard as hy
from tools.bench.database import build
from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.queries.columns import edge_columns, node_columns

NAME = "queries.hy"


@cache
def snapshot(graph: Graph) -> hy.Snapshot:
    return hy.open(graph.folder / NAME, read_only=True).snapshot()


def import_graph(graph: Graph, db: hy.Database) -> None:
    nodes = node_columns(graph)
    db.execute(
        f"""
        CREATE NODE {NODE} (id {"STRING" if graph.string_ids else "INT"}, level INT, region STRING,
                            score DOUBLE, emb FLOAT[{nodes["emb"].shape[1]}]);
        CREATE EDGE {EDGE} FROM {NODE} TO {NODE} (grade INT, weight DOUBLE)
        """
    )
    db.import_nodes(NODE, nodes)
    db.import_edges(EDGE, edge_columns(graph))


def main(folder: str, *flags: str) -> None:
    graph = Graph.open(Path(folder))
    build(graph.folder / NAME, lambda db: import_graph(graph, db), "--rebuild" in flags)


if __name__ == "__main__":
    main(*sys.argv[1:])
