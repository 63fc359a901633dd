"""PyArrow only parses the edge file."""

import pyarrow as pa
from pyarrow import csv

from tools.bench.imports.trial import Trial
from tools.bench.queries.ways import THREADS


def versions() -> str:
    return f"PyArrow {pa.__version__}"


def run(trial: Trial) -> None:
    pa.set_cpu_count(THREADS)
    with trial.timed():
        table = csv.read_csv(trial.source.edge_file)
    src, dst = table["src"].to_numpy(), table["dst"].to_numpy()
    trial.source.check(len(table), lambda seed: dst[src == seed])
