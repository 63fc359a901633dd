"""The command line of `./dev bench`."""

import argparse
import os
import subprocess
import sys

from tools.bench.graphs.cache import cached_graph
from tools.bench.graphs.synthetic import GENERATORS
from tools.bench.imports.rows import ROWS as IMPORT_ROWS
from tools.bench.imports.suite import time_imports
from tools.bench.queries.suite import QUERY_ROWS, time_queries
from tools.bench.report import report
from tools.bench.rows import ROWS
from tools.bench.runner import ROOT, Run, peer_python
from tools.bench.training.suite import TRAINING_ROWS, time_training


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Times Hopyard beside its peers and prints a Markdown table. Graphs are cached"
        " in build/bench. The exit status is 1 if a row failed to run, not if it missed its need.",
        epilog=f"Rows: {', '.join(ROWS)}. With --queries: {', '.join(QUERY_ROWS)}."
        f" With --imports: {', '.join(IMPORT_ROWS)}."
        f" With --training: {', '.join(TRAINING_ROWS)}.",
    )
    parser.add_argument(
        "--graph",
        help=f"{', '.join(GENERATORS)}, or a file with two integer ids on each line"
        " (default: products, or with --queries and --shards tenth)",
    )
    parser.add_argument("--graph-seed", type=int, default=0, metavar="N", help="(default: 0)")
    parser.add_argument("--only", metavar="ROW,ROW", help="time only these rows")
    parser.add_argument(
        "--live", action="store_true", help="time commits, and sampling while the graph changes"
    )
    parser.add_argument(
        "--service", action="store_true", help="time requests to a server while it takes writes"
    )
    parser.add_argument(
        "--shards", action="store_true", help="measure the traffic of three shards on Ray"
    )
    parser.add_argument(
        "--queries",
        action="store_true",
        help="time the query language beside Ladybug and beside the typed calls",
    )
    parser.add_argument(
        "--imports", action="store_true", help="time imports, and measure the memory that they take"
    )
    parser.add_argument(
        "--training", action="store_true", help="time the PyG loader, and compare what it trains"
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="with --imports: multiplies every size (default: 1)"
    )
    parser.add_argument(
        "--repeats",
        type=int,
        default=3,
        metavar="N",
        help="with --imports: runs of each (default: 3)",
    )
    parser.add_argument("--no-peers", action="store_true", help="time only Hopyard")
    parser.add_argument("--rebuild", action="store_true", help="import Hopyard's database again")
    parser.add_argument(
        "--seconds", type=float, default=1, help="time per row and contender (default: 1)"
    )
    return parser


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    chosen = list(dict.fromkeys(options.only.split(","))) if options.only else []
    names, default = (QUERY_ROWS, "tenth") if options.queries else (ROWS, "products")
    if options.shards:
        default = "tenth"
    if options.imports:
        names = IMPORT_ROWS
    elif options.training:
        names = TRAINING_ROWS
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"no row is named {', '.join(unknown)}; the rows are {', '.join(names)}")
    if options.imports:
        if options.graph or options.live or options.queries:
            parser.error("--imports does not go with --graph, --live or --queries")
        if not 0.001 <= options.scale <= 10 or options.repeats < 1:
            parser.error("--scale must be from 0.001 to 10, and --repeats at least 1")
        return int(not time_imports([IMPORT_ROWS[name] for name in chosen or names], options))
    if options.training and chosen and "epoch" not in chosen:
        return int(not time_training(None, chosen, options.rebuild))
    try:
        graph = cached_graph(ROOT / "build/bench", options.graph or default, options.graph_seed)
    except ValueError as error:
        parser.error(str(error))
    if graph.kind == "typed" and (options.queries or options.training):
        parser.error("--queries and --training need a graph of one node type")
    if options.training:
        return int(not time_training(graph, chosen or list(TRAINING_ROWS), options.rebuild))
    if options.queries:
        return int(not time_queries(graph, chosen or QUERY_ROWS, options))
    if options.live or options.service or options.shards:
        module = "live" if options.live else "service.requests"
        command = [
            sys.executable,
            "-m",
            f"tools.bench.{module}",
            graph.folder,
            str(options.seconds),
        ]
        if options.shards:
            # The second keeps Ray on loopback.
            os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
            python = peer_python(ROOT / "tests/environment.yml")
            command = [python, "-m", "tools.bench.service.shards", graph.folder]
        built = Run(graph, options.seconds).build_database(options.rebuild)
        return subprocess.run(command, cwd=ROOT).returncode if built else 1
    fitting = [name for name, row in ROWS.items() if graph.kind in row.graph_kinds]
    if unfit := [name for name in chosen if name not in fitting]:
        parser.error(f"this graph has no row {', '.join(unfit)}; it has {', '.join(fitting)}")
    rows = [ROWS[name] for name in chosen or fitting]

    run = Run(graph, options.seconds)
    run.time(rows, options.rebuild, not options.no_peers)
    print(report(run, rows))
    return int(any(outcome.error for outcome in run.outcomes))


if __name__ == "__main__":
    sys.exit(main())
