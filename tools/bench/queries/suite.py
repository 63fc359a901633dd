"""The tables of `./dev bench --queries`."""

import sys
from argparse import Namespace

from tools.bench.graphs.graph import Graph
from tools.bench.queries.columns import add_columns, air_routes
from tools.bench.queries.epoch import time_epoch
from tools.bench.queries.overhead import time_overhead
from tools.bench.queries.rows import ROWS
from tools.bench.queries.ways import THREADS
from tools.bench.report import report
from tools.bench.runner import ROOT, Run

QUERY_ROWS = [*ROWS, "overhead", "epoch"]
AIR_ROUTES = ROOT.parent / "shared/data/air-routes"


def time_queries(graph: Graph, names: list[str], options: Namespace) -> bool:
    """False if a row failed to run."""
    add_columns(graph)
    graphs, rows = [graph], [ROWS[name] for name in names if name in ROWS]
    if AIR_ROUTES.exists():
        graphs.append(air_routes(AIR_ROUTES, graph.folder.with_name("air-routes")))
    else:
        print(f"No real graph is timed: {AIR_ROUTES} is absent", file=sys.stderr)
    runs = [Run(each, options.seconds, __package__, ("ladybug",), THREADS) for each in graphs]
    if not all(run.build_database(options.rebuild) for run in runs):
        return False
    for run in runs if rows else []:
        run.time(rows, rebuild=False, with_peers=not options.no_peers)
        print(report(run, rows), end="\n\n", flush=True)
    if "overhead" in names:
        time_overhead(graph, options.seconds)
        print()
    if "epoch" in names:
        time_epoch(graph)
    return not any(outcome.error for run in runs for outcome in run.outcomes)
