"""Runs the loaders in their environments, and prints the tables."""

import json
import os
import subprocess
import sys
from statistics import mean, stdev
from typing import Any

from tools.bench.graphs.graph import NODE, Graph
from tools.bench.report import figure, processor, table_line
from tools.bench.runner import ALLOCATORS, PEERS, ROOT, Run, peer_python

TRAINING_ROWS = ("epoch", "cora", "facebook")
TRAINED_SHARE = 0.08  # As in ogbn-products.
TRIAL_SEEDS = 12 * 1024
NEED = 3
DATA = ROOT.parent / "shared" / "data"


def ask(peer: str, module: str, *arguments: object, allocator: str = "default") -> Any:
    python = peer_python(PEERS / f"{peer}.yml")
    variables = os.environ | {"GLIBC_TUNABLES": ALLOCATORS[allocator], "DGLBACKEND": "pytorch"}
    command = [python, "-m", f"tools.bench.training.{module}", *map(str, arguments)]
    answer = json.loads(subprocess.check_output(command, cwd=ROOT, env=variables).splitlines()[-1])
    print(f"  {' '.join(command[3:])}, {allocator} allocator: {answer}", file=sys.stderr)
    return answer


def time_epochs(graph: Graph) -> list[list[str]]:
    seeds = round(TRAINED_SHARE * graph.nodes[NODE])

    def run(
        peer: str, loader: str, count: int, workers: int = 0, allocator: str = "default"
    ) -> Any:
        return ask(peer, "epoch", loader, graph.folder, workers, count, allocator=allocator)

    ours = run("pyg", "hopyard", seeds)

    def line(title: str, answer: Any, is_peer: bool) -> list[str]:
        ratio = answer["seconds"] / ours["seconds"]
        sizes = [f"{answer[key] / 1e6:,.0f}" for key in ("nodes", "edges")]
        met = [f"{NEED}x", "yes" if ratio >= NEED else "**no**"] if is_peer else ["", ""]
        return [title, figure(answer["seconds"]), *sizes, f"{figure(ratio)}x", *met]

    lines = [
        ["Loader", "Seconds", "M nodes", "M edges", "Over Hopyard's", "Need", "Met"],
        ["---", *["--:"] * 5, "---"],
    ]
    lines.append(line("Hopyard, on a snapshot", ours, False))
    lines.append(line("Hopyard, on PyG's `Data`", run("pyg", "hopyard_data", seeds), False))
    for title, peer, loader in [("PyG", "pyg", "pyg"), ("GraphBolt", "dgl", "graphbolt")]:
        for allocator in ALLOCATORS:
            workers = min(
                range(len(os.sched_getaffinity(0)) + 1),
                key=lambda own: run(peer, loader, min(seeds, TRIAL_SEEDS), own, allocator)[
                    "seconds"
                ],
            )
            answer = run(peer, loader, seeds, workers, allocator)
            lines.append(line(f"{title}, {workers} workers, {allocator} allocator", answer, True))
    return lines


def compare_models(names: list[str]) -> list[list[str]]:
    lines = [
        ["Task", "Hopyard's loader", "PyG's loader", "Need", "Met"],
        ["---", "--:", "--:", "---", "---"],
    ]
    for name in names:
        scores = ask("pyg", "accuracy", name, DATA / name)
        ours, theirs = mean(scores["hopyard"]), mean(scores["pyg"])
        title, least = (
            ("Cora, test accuracy", 0.78) if name == "cora" else ("Facebook, test AUC", 0)
        )
        shown = [f"{mean(own):.3f} ± {stdev(own):.3f}" for own in scores.values()]
        met = "yes" if abs(ours - theirs) <= 0.01 and ours >= least else "**no**"
        lines.append([title, *shown, "within 0.01" + (f", and {least}" if least else ""), met])
    return lines


def time_training(graph: Graph | None, names: list[str], rebuild: bool) -> bool:
    """`graph` is None unless the epoch is among the names."""
    print(f"- Processor: {processor()}")
    if graph and not Run(graph, 0).build_database(rebuild):
        return False
    tasks = [name for name in names if name != "epoch"]
    if absent := [name for name in tasks if not (DATA / name).exists()]:
        print(f"- Left out, as they are not in {DATA}: {', '.join(absent)}")
    tasks = [name for name in tasks if name not in absent]
    for table in (graph and time_epochs(graph), tasks and compare_models(tasks)):
        if table:
            print("", *map(table_line, table), sep="\n")
    return True
