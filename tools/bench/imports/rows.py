"""The rows of the table: a job of Hopyard's, what it stands beside, and its targets."""

from dataclasses import replace
from typing import Literal, NamedTuple

from tools.bench.imports.jobs import (
    ARRAYS,
    ARROW,
    CAPPED,
    CSV,
    DGL,
    LADYBUG,
    PARQUET,
    PYG,
    SMALL_MEMORY,
    Job,
)


class Beside(NamedTuple):
    name: str
    job: Job
    # Least speed-ups or, if `slower`, greatest multiples of the other's time.
    need: float | None = None
    goal: float | None = None
    slower: bool = False


class Row(NamedTuple):
    name: str
    # The number of edges takes the place of "{}".
    title: str
    job: Job
    beside: tuple[Beside, ...] = ()
    measures: Literal["time", "memory", "cap"] = "time"


def _variant(name: str, title: str, job: Job, need: float | None = None) -> Row:
    return Row(name, title, job, (Beside("Hopyard from CSV", CSV, need, slower=True),))


def _scaling(name: str, title: str, job: Job) -> Row:
    tenth = Beside("Hopyard on a tenth", replace(job, tenth=True), need=12, slower=True)
    return Row(name, title, job, (tenth,))


def _memory(name: str, title: str, job: Job) -> Row:
    peers = Beside("DGL, input included", DGL), Beside("PyG, input included", PYG)
    return Row(name, f"Peak private memory, {{}} edges from Parquet, {title}", job, peers, "memory")


_STRINGS = replace(CSV, string_ids=True)
_ROWS = [
    Row(
        "arrays",
        "{} shuffled edges from arrays, durable, to the first sample",
        ARRAYS,
        (Beside("PyG to_csc", PYG, need=1), Beside("DGL's CSC", DGL, goal=1)),
    ),
    Row(
        "csv",
        "{} edges from CSV to the first sample",
        CSV,
        (
            Beside("Ladybug COPY", LADYBUG, need=2),
            Beside("PyArrow read_csv", ARROW, goal=1.5, slower=True),
        ),
    ),
    _variant("strings", "{} edges from CSV, string ids", _STRINGS, 3),
    _variant("create", "{} edges from CSV, no node file", replace(CSV, nodes_given=False), 3),
    _variant(
        "create_strings",
        "{} edges from CSV, no node file, string ids",
        replace(_STRINGS, nodes_given=False),
        3,
    ),
    _variant(
        "undeclared",
        "{} edges from CSV, no declared types",
        replace(CSV, nodes_given=False, declared=False),
    ),
    _variant("parquet", "{} edges from Parquet", replace(CSV, format="parquet")),
    _variant("gzip", "{} edges from gzip CSV", replace(CSV, format="csv.gz")),
    _variant("npy", "{} edges from `.npy`", replace(CSV, format="npy")),
    _scaling("scaling_arrays", "Scaling to {} edges from arrays", ARRAYS),
    _scaling("scaling_csv", "Scaling to {} edges from CSV", CSV),
    _memory("memory", "default limit", PARQUET),
    _memory(
        "memory_limited",
        f"limit of {SMALL_MEMORY >> 20} MiB",
        replace(PARQUET, memory_limit=SMALL_MEMORY),
    ),
    Row(
        "capped",
        "`hopyard import` of {} weighted edges, then forward, reverse and weighted samples,"
        f" under a cap of {SMALL_MEMORY >> 20} MiB",
        CAPPED,
        measures="cap",
    ),
]
ROWS = {row.name: row for row in _ROWS}
