"""Writes the rows as a Markdown table."""

import os
from collections.abc import Iterator

from tools.bench.imports.jobs import SMALL_MEMORY, Job
from tools.bench.imports.measure import Measured
from tools.bench.imports.rows import Beside, Row
from tools.bench.report import figure, table_line

COLUMNS = ["Workload", "Unit", "Hopyard", "Beside", "Its result", "Ratio", "Need", "Goal", "Met"]
ALIGNMENT = ["---", "---", "--:", "---", "--:", "--:", "--:", "--:", "---"]
# The files must be this many times the cap for that row to prove anything.
LEAST_OVER_CAP = 4


def table(rows: list[Row], results: dict[Job, Measured]) -> str:
    lines = [COLUMNS, ALIGNMENT]
    for row in rows:
        title = row.title.format(f"{results[row.job].last.source.edges:,}")
        for cells in _lines(row, results):
            lines.append([title, *cells, *[""] * (len(COLUMNS) - 1 - len(cells))])
            title = "The same"
    return "\n".join(map(table_line, lines))


def _lines(row: Row, results: dict[Job, Measured]) -> Iterator[list[str]]:
    ours = results[row.job]
    if ours.last.error:
        yield ["", f"failed: {ours.last.error}", "", "", "", "", "", "**failed**"]
        return
    others = [(beside, results[beside.job]) for beside in row.beside if beside.job in results]
    if row.measures == "memory":
        yield _within_limit(ours, row.job)
    elif not others:
        yield ["s", figure(ours.seconds)]
    if row.measures == "cap":
        yield _over_cap(ours.last.written)
    for beside, theirs in others:
        if theirs.last.error:
            yield ["", "", beside.name, f"failed: {theirs.last.error}"]
        elif row.measures == "memory":
            yield ["MB", *_compared(ours.peak / 1e6, theirs.peak / 1e6, beside)]
        else:
            yield ["s", *_compared(ours.seconds, theirs.seconds, beside)]


def _compared(ours: float, theirs: float, beside: Beside) -> list[str]:
    ratio, times = (ours / theirs, "x the time") if beside.slower else (theirs / ours, "x")
    targets = [f"{target:g}{times}" if target else "" for target in (beside.need, beside.goal)]
    cells = [figure(ours), beside.name, figure(theirs), figure(ratio) + times, *targets]
    if beside.need:
        cells.append(_verdict(ratio <= beside.need if beside.slower else ratio >= beside.need))
    return cells


def _within_limit(ours: Measured, job: Job) -> list[str]:
    # Under a control group's cap, the true default is lower.
    default = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    allowed = (job.memory_limit or default) + ours.last.id_index
    need, met = f"{figure(allowed / 1e6)} MB", _verdict(ours.peak <= allowed)
    return ["MB", figure(ours.peak / 1e6), "The limit plus the id index", "", "", need, "", met]


def _over_cap(written: int) -> list[str]:
    ratio = written / SMALL_MEMORY
    sizes = [figure(written / 1e6), "The cap", figure(SMALL_MEMORY / 1e6), f"{figure(ratio)}x"]
    return ["MB of files", *sizes, f"{LEAST_OVER_CAP}x", "", _verdict(ratio >= LEAST_OVER_CAP)]


def _verdict(met: bool) -> str:
    return "yes" if met else "**no**"
