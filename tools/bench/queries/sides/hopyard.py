"""The questions in Hopyard's language."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from tools.bench.contender import Call, contender
from tools.bench.graphs.graph import Graph
from tools.bench.outcome import HOPYARD
from tools.bench.queries.database import snapshot
from tools.bench.queries.rows import NEAREST, parameters
from tools.bench.queries.ways import THREADS, arrow_rows, fastest
from tools.bench.rows.row import Row
from tools.bench.sides.hopyard import set_threads, versions

__all__ = ["set_threads", "versions"]

_LOOKUP = 'V("n", $x).values(id, level, region, score)'
_TWO_HOPS = '.outV("e").outV("e").count()'
_PER_GROUP = ".agg(n = count(), m = mean(score))"
QUERIES = {
    "lookup_1": _LOOKUP,
    "lookup_1000": _LOOKUP,
    "two_hops_1": f'V("n", $x){_TWO_HOPS}',
    "two_hops_1000": f'V("n", $x){_TWO_HOPS}',
    "two_hops_all": f'V("n"){_TWO_HOPS}',
    "group_int": f'V("n").where(score > $x).groupBy(level){_PER_GROUP}',
    "group_string": f'V("n").where(score > $x).groupBy(region){_PER_GROUP}',
    "group_edges": 'E("e").where(weight > $x).groupBy(grade).agg(n = count(), m = mean(weight))',
    "group_hop": f'V("n").where(score > $x).outV("e").groupBy(region){_PER_GROUP}',
    "nearest": f'V("n").orderBy(l2(emb, $x)).limit({NEAREST}).values(id)',
}


@contender(HOPYARD, *QUERIES)
@cache
def prepared(graph: Graph, row: Row) -> Call:
    set_threads(THREADS)
    run = snapshot(graph).prepare(QUERIES[row.job]).run
    read = pa.RecordBatchReader.from_stream

    def given(*inputs: np.ndarray) -> tuple[dict[str, Any]]:
        return (parameters(graph, inputs),)

    calls = {
        "Hopyard, as rows": Call(given, lambda x: run(x).rows(), list),
        "Hopyard, as Arrow": Call(given, lambda x: read(run(x)).read_all(), arrow_rows),
    }
    return fastest(graph, row, calls)
