"""The questions in Cypher, each in several spellings, of which the fastest is timed."""

import sys
import warnings
from functools import cache
from importlib.metadata import version
from typing import Any

import ladybug
import numpy as np
import pyarrow as pa

from tools.bench.contender import Call, contender
from tools.bench.graphs.graph import Graph
from tools.bench.queries.columns import edge_columns, node_columns
from tools.bench.queries.rows import NEAREST, LadybugAnswer, parameters
from tools.bench.queries.ways import THREADS, arrow_rows, fastest, trial
from tools.bench.rows.row import Row

# It would rather cache statements by their text, which costs more on each call.
warnings.filterwarnings("ignore", "The use of separate prepare", DeprecationWarning)

_ONE = "MATCH (a:n {id: $x})"
_MANY = ["MATCH (a:n) WHERE a.id IN $x", "UNWIND $x AS x MATCH (a:n {id: x})"]
_COLUMNS = "RETURN a.id, a.level, a.region, a.score"
_TWO_HOPS = [
    "MATCH (a)-[:e]->(:n)-[:e]->(:n) RETURN count(*)",
    "MATCH (a)-[:e]->(:n)-[:e]->(:n) WITH a.id AS id, count(*) AS k RETURN coalesce(sum(k), 0)",
    "MATCH (a)-[:e]->(b:n) RETURN coalesce(sum(COUNT { MATCH (b)-[:e]->(:n) }), 0)",
]
_BY_REGION = "RETURN b.region, count(*), avg(b.score)"
SPELLINGS = {
    "lookup_1": [f"{_ONE} {_COLUMNS}"],
    "lookup_1000": [f"{start} {_COLUMNS}" for start in _MANY],
    "two_hops_1": [f"{_ONE} {rest}" for rest in _TWO_HOPS],
    "two_hops_1000": [f"{start} {rest}" for start in _MANY for rest in _TWO_HOPS],
    "two_hops_all": [f"MATCH (a:n) {rest}" for rest in _TWO_HOPS],
    "group_int": ["MATCH (a:n) WHERE a.score > $x RETURN a.level, count(*), avg(a.score)"],
    "group_string": [f"MATCH (b:n) WHERE b.score > $x {_BY_REGION}"],
    "group_edges": [
        "MATCH (:n)-[r:e]->(:n) WHERE r.weight > $x RETURN r.grade, count(*), avg(r.weight)"
    ],
    "group_hop": [
        f"MATCH (a:n)-[:e]->(b:n) WHERE a.score > $x {_BY_REGION}",
        "MATCH (a:n)-[:e]->(b:n) WHERE a.score > $x WITH b, count(*) AS k"
        " WITH b.region AS region, sum(k) AS n, sum(k * b.score) AS s RETURN region, n, s / n",
    ],
    "nearest": [
        f"MATCH (a:n) RETURN a.id ORDER BY {distance}(a.emb, $x) LIMIT {NEAREST}"
        for distance in ("array_distance", "array_squared_distance")
    ],
}


def versions() -> str:
    return f"Ladybug {version('ladybug')}"


def set_threads(count: int) -> None:
    """Each connection has its own number, up to THREADS."""


def _copy(graph: Graph, connection: ladybug.Connection) -> None:
    nodes = node_columns(graph)
    width = nodes["emb"].shape[1]
    nodes["emb"] = pa.FixedSizeListArray.from_arrays(nodes["emb"].ravel(), width)
    connection.execute(
        f"CREATE NODE TABLE n (id {'STRING' if graph.string_ids else 'INT64'} PRIMARY KEY,"
        f" level INT64, region STRING, score DOUBLE, emb FLOAT[{width}])"
    )
    connection.execute("CREATE REL TABLE e (FROM n TO n, grade INT64, weight DOUBLE)")
    for name, columns in {"n": nodes, "e": edge_columns(graph)}.items():
        connection.execute(f"COPY {name} FROM $rows", {"rows": pa.table(columns)})


@cache
def _database(graph: Graph) -> ladybug.Database:
    path = graph.folder / f"queries-{version('ladybug')}.lbug"
    if not path.exists():
        print(f"Importing into {path}", file=sys.stderr)
        for stale in graph.folder.glob("partial.lbug*"):
            stale.unlink()
        partial = path.with_stem("partial")
        with ladybug.Database(partial) as database, ladybug.Connection(database) as connection:
            _copy(graph, connection)
        partial.rename(path)
    return ladybug.Database(path, read_only=True, max_num_threads=THREADS)


def _call(graph: Graph, text: str, threads: int, arrow: bool, timeout: float = 0) -> Call:
    def given(*inputs: np.ndarray) -> tuple[dict[str, Any]]:
        return ({name: np.array(x).tolist() for name, x in parameters(graph, inputs).items()},)

    connection = ladybug.Connection(_database(graph), threads)
    connection.set_query_timeout(round(timeout * 1e3))
    execute, statement = connection.execute, connection.prepare(text)
    if arrow:
        return Call(
            given,
            lambda x: execute(statement, x).get_as_arrow(),
            lambda table: LadybugAnswer(arrow_rows(table)),
        )
    return Call(
        given,
        lambda x: execute(statement, x).get_all(),
        lambda rows: LadybugAnswer(map(tuple, rows)),
    )


def _best_spelling(graph: Graph, row: Row) -> str:
    """One that takes ten times as long as another is cut short."""
    seconds: dict[str, float] = {}
    for text in SPELLINGS[row.job]:
        call = _call(graph, text, THREADS, False, 1 + 10 * min(seconds.values()) if seconds else 0)
        try:
            seconds[text] = trial(graph, row, call) / row.unit.per_second
        except RuntimeError as error:
            if "Interrupted" not in str(error):
                raise
    return min(seconds, key=seconds.__getitem__)


@contender("Ladybug", *SPELLINGS)
def prepared(graph: Graph, row: Row) -> Call:
    text = _best_spelling(graph, row)
    calls = {
        f"{text}, as {'Arrow' if arrow else 'rows'}, threads: {threads}": _call(
            graph, text, threads, arrow
        )
        for threads in (1, THREADS)
        for arrow in (False, True)
    }
    return fastest(graph, row, calls)
