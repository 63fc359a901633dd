"""Hopyard's command line, while the system caps its private memory."""

import resource
import subprocess
from pathlib import Path

import numpy as np

import hopyard as hy
from tools.bench.graphs.graph import EDGE
from tools.bench.imports.jobs import SMALL_MEMORY
from tools.bench.imports.sides import hopyard as side
from tools.bench.imports.trial import Trial
from tools.bench.rows.checks import Sampled, edges_exist, require

versions = side.versions

# Of the same build as the Python package.
PROGRAM = Path(hy.__file__).parents[2] / "bin/hopyard"
# Each row is a kind of sample, and the two ends of an edge that it drew.
SAMPLES = """
V("node", $ids).alias("u").outV("link").sample(10).values(kind = 0, src = u.id, dst = id);
V("node", $ids).alias("u").outV("~link").sample(10).values(kind = 1, src = id, dst = u.id);
V("node", $ids).alias("u").outV("link").sample(10).by("weighted")
    .values(kind = 2, src = u.id, dst = id)
"""


def _hopyard(command: str, path: Path, *arguments: str) -> str:
    done = subprocess.run(
        [PROGRAM, command, path, *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (SMALL_MEMORY, SMALL_MEMORY)),
    )
    if done.returncode:
        reason = " ".join(done.stderr.split())
        raise RuntimeError(f"hopyard {command} exited with status {done.returncode}: {reason}")
    return done.stdout


def run(trial: Trial) -> None:
    source, path = trial.source, trial.scratch / "graph.hy"
    files = "--nodes", f"node={source.node_file}", "--edges", f"link={source.edge_file}"
    seeds = f"ids={source.seeds().tolist()}"
    with trial.timed():
        _hopyard("query", path, side.declarations(source.job))
        _hopyard("import", path, *files)
        printed = _hopyard("query", path, SAMPLES, "--param", seeds, "--format", "csv")
    rows = [line.split(",") for line in printed.splitlines() if line[:1].isdigit()]
    kinds, src, dst = np.array(rows, dtype=np.int64).T
    for kind in range(3):
        require((kinds == kind).any(), f"sample {kind} is empty")
        edges_exist(source.graph, Sampled(EDGE, src[kinds == kind], dst[kinds == kind]))
    side.inspect(trial, path, hy.open(path, read_only=True).snapshot())
