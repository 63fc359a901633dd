"""Ladybug copies the files into a database on disk, and answers a first one-hop query."""

from importlib.metadata import version

import ladybug

from tools.bench.imports.trial import Trial
from tools.bench.queries.ways import THREADS

ONE_HOP = "MATCH (a:node {id: $id})-[:link]->(b:node) RETURN b.id"


def versions() -> str:
    return f"Ladybug {version('ladybug')}"


def run(trial: Trial) -> None:
    source, seed = trial.source, int(trial.source.seeds()[0])
    with trial.timed():
        database = ladybug.Database(trial.scratch / "graph.lbug", max_num_threads=THREADS)
        execute = ladybug.Connection(database, THREADS).execute
        execute("CREATE NODE TABLE node (id INT64 PRIMARY KEY)")
        execute("CREATE REL TABLE link (FROM node TO node)")
        for name, file in {"node": source.node_file, "link": source.edge_file}.items():
            execute(f"COPY {name} FROM {str(file)!r} (header = true, auto_detect = false)")
        execute(f"{ONE_HOP} LIMIT 10", {"id": seed}).get_all()
    [[count]] = execute("MATCH (:node)-[:link]->(:node) RETURN count(*)").get_all()
    source.check(count, lambda seed: execute(ONE_HOP, {"id": seed}).get_all())
