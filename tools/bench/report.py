"""Writes a run as a Markdown table."""

import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

from tools.bench.outcome import Outcome
from tools.bench.rows.row import Row
from tools.bench.runner import Run

COLUMNS = ["Workload", "Unit", "Hopyard", "Peer", "Peer's time", "Ratio", "Need", "Goal", "Met"]
ALIGNMENT = ["---", "---", "--:", "---", "--:", "--:", "--:", "--:", "---"]


def report(run: Run, rows: list[Row]) -> str:
    graph = run.graph
    threads = (
        f"{run.threads} threads" if run.threads > 1 else "one thread unless a row says otherwise"
    )
    lines = [
        f"- Processor: {processor()}; {threads}",
        f"- Versions: {'; '.join(run.versions.values())}",
        f"- Graph: {graph.folder.name}, {sum(graph.nodes.values()):,} nodes,"
        f" {sum(relation.size for relation in graph.relations):,} edges",
        "",
    ]
    table = [COLUMNS, ALIGNMENT]
    for row in rows:
        table += _lines(row, [outcome for outcome in run.outcomes if outcome.row == row.name])
    return "\n".join([*lines, *map(table_line, table)])


def table_line(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _lines(row: Row, outcomes: list[Outcome]) -> Iterator[list[str]]:
    """The fastest peer's line, then the reference peer's if that is another, then failed peers."""
    alone = outcomes[0]
    timed = sorted((peer for peer in outcomes if peer.ratio), key=lambda peer: peer.ratio)
    fastest = next((peer for peer in timed if peer.contender not in row.unranked), alone)
    yield _line(row, row.title, fastest)
    for name in (row.reference, *row.unranked):
        peer = next((peer for peer in timed if peer.contender == name), None)
        if peer and peer is not fastest:
            yield _line(row, "The same", peer)
    for peer in {peer.contender: peer for peer in outcomes[1:] if peer.error}.values():
        yield ["The same", "", "", peer.contender, f"failed: {peer.error}", "", "", "", ""]


def _line(row: Row, title: str, outcome: Outcome) -> list[str]:
    ratio, targets = outcome.ratio, [_target(row, row.need), _target(row, row.goal)]
    if outcome.error:
        return [title, "", f"failed: {outcome.error}", "", "", "", *targets, "**failed**"]
    cells = [title, row.unit.label, figure(outcome.ours), "", "", ""]
    if ratio:
        cells[3:] = outcome.contender, figure(outcome.theirs), f"{figure(ratio)}x"
    if outcome.contender in row.unranked:
        return [*cells, "", "", ""]
    if row.need is None or (not row.absolute and not ratio):
        return [*cells, *targets, ""]
    met = outcome.ours <= row.need if row.absolute else ratio >= row.need
    return [*cells, *targets, "yes" if met else "**no**"]


def _target(row: Row, value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:g} {row.unit.label}" if row.absolute else f"{value:g}x"


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def processor() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
