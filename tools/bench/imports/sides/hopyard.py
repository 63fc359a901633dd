"""Hopyard through Python, from a folder that does not exist to the first sample."""

from pathlib import Path
from typing import Any

import numpy as np

import hopyard as hy
from tools.bench.imports.jobs import Job
from tools.bench.imports.trial import Trial
from tools.bench.queries.ways import THREADS
from tools.bench.rows.checks import require
from tools.bench.sides import hopyard as side

versions = side.versions


def declarations(job: Job) -> str:
    return (
        f"CREATE NODE node (id {'STRING' if job.string_ids else 'INT'});"
        f" CREATE EDGE link FROM node TO node {'(weight FLOAT WEIGHT)' * job.weights}"
    )


def inspect(trial: Trial, path: Path, g: hy.Snapshot) -> None:
    """Notes the sizes of the files, and checks the graph."""
    sizes = [(file.name, file.stat().st_size) for file in path.glob("base/*/*")]
    trial.written = sum(size for _, size in sizes)
    trial.id_index = sum(size for name, size in sizes if name.startswith("id-index"))
    trial.source.check(
        g.num_edges("link"), lambda seed: g.sample_layers([seed], "link", [-1]).layer_nodes(1).ids
    )


def run(trial: Trial) -> None:
    hy.set_num_threads(THREADS)
    source, job, path = trial.source, trial.source.job, trial.scratch / "graph.hy"
    nodes: Any = source.node_file
    edges: Any = source.edge_file
    if not job.format:
        src, dst = source.ends()
        nodes, edges = {"id": np.arange(source.nodes)}, {"src": src, "dst": dst}
    options: dict[str, Any] = {}
    if job.declared and not job.nodes_given:
        options["on_missing"] = "create"
    seed = source.ids(source.seeds()[:1]).tolist()
    with trial.timed():
        db = hy.open(path, memory_limit=job.memory_limit)
        if job.declared:
            db.execute(declarations(job))
        if job.nodes_given:
            db.import_nodes("node", nodes)
        db.import_edges("link", edges, **options)
        g = db.snapshot()
        first = g.sample_layers(seed, "link", [10]).layer_nodes(1).index
    require((first >= 0).any(), "the first sample is empty")
    inspect(trial, path, g)
    db.close()
