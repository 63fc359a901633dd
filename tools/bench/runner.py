"""Has Hopyard and one peer at a time take turns, so that both see the machine in the same state."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from tools.bench.graphs.graph import Graph
from tools.bench.outcome import HOPYARD, HOPYARD_ON_ONE_THREAD, Outcome
from tools.bench.rows.row import Row

ROOT = Path(__file__).resolve().parents[2]
PEERS = Path(__file__).parent / "peers"
TURNS = 9

# Huge pages, and a heap that never shrinks: a peer then pays no page faults for its outputs.
TUNED_ALLOCATOR = (
    "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=8000000000"
)
ALLOCATORS = {"default": "", "tuned": TUNED_ALLOCATOR}
PEER_VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "DGLBACKEND": "pytorch",
    "PYTHONPATH": "",
    "PYTHONNOUSERSITE": "1",
}


def peer_python(file: Path) -> str | None:
    """The interpreter of the environment that `file` describes, unless it cannot be created."""
    created = subprocess.run([ROOT / "dev", "env", file], stdout=subprocess.PIPE, text=True)
    return None if created.returncode else f"{created.stdout.strip()}/bin/python"


class WorkerError(Exception):
    pass


class Worker:
    """A process of tools.bench.worker. After a crash, the next request starts another."""

    def __init__(self, run: "Run", side: str, python: str, variables: dict[str, str]) -> None:
        self._command = [python, "-m", "tools.bench.worker", run.suite, side, run.graph.folder]
        self._variables = os.environ | variables
        self._process: subprocess.Popen[str] | None = None

    def ask(self, *request: object) -> Any:
        pipe = subprocess.PIPE
        self._process = self._process or subprocess.Popen(
            self._command, cwd=ROOT, env=self._variables, stdin=pipe, stdout=pipe, text=True
        )
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=self._process.stdin, flush=True)
        if not (reply := self._process.stdout.readline()):
            raise WorkerError(f"the worker exited with status {self.close()}")
        value, error = json.loads(reply)
        if error:
            raise WorkerError(error)
        return value

    def close(self) -> int | None:
        process, self._process = self._process, None
        if process:
            process.communicate()
        return process.returncode if process else None


@dataclass
class Run:
    graph: Graph
    seconds: float
    # The package that has `rows`, `sides` and `database`.
    suite: str = "tools.bench"
    peers: tuple[str, ...] = ("dgl", "pyg")
    threads: int = 1
    versions: dict[str, str] = field(default_factory=dict)
    outcomes: list[Outcome] = field(default_factory=list)

    def build_database(self, rebuild: bool) -> bool:
        build = [sys.executable, "-m", f"{self.suite}.database", str(self.graph.folder)]
        build += ["--rebuild"] * rebuild
        return subprocess.run(build, cwd=ROOT, stdout=sys.stderr).returncode == 0

    def time(self, rows: list[Row], rebuild: bool, with_peers: bool) -> None:
        if not self.build_database(rebuild):
            self._fail(rows, HOPYARD, "the database could not be built")
            return
        # Hopyard runs with the allocator as users have it.
        with closing(Worker(self, "hopyard", sys.executable, {"GLIBC_TUNABLES": ""})) as ours:
            self.versions["hopyard"] = ours.ask("versions")
            print("Timing Hopyard", file=sys.stderr)
            for row in rows:
                self._time_alone(row, ours)
            failed = {outcome.row for outcome in self.outcomes if outcome.error}
            rows = [r for r in rows if r.threads == 1 and r.job != "open" and r.name not in failed]
            for peer in self.peers if rows and with_peers else []:
                self._time_peers(PEERS / f"{peer}.yml", rows, ours)

    def _time_alone(self, row: Row, ours: Worker) -> None:
        try:
            ours.ask("start", row.name, HOPYARD)
            if row.threads == 1:
                self._take_turns(row, HOPYARD, ours, None)
            else:
                self._take_turns(row, HOPYARD_ON_ONE_THREAD, ours, ours)
        except WorkerError as error:
            self._fail([row], HOPYARD, str(error))

    def _time_peers(self, file: Path, rows: list[Row], ours: Worker) -> None:
        """Each peer runs with and without the tuned allocator; the table takes the faster."""
        label = f"the peers in {file.name}"
        if not (python := peer_python(file)):
            self._fail(rows, label, "the environment could not be created")
            return
        for allocator, tunables in ALLOCATORS.items():
            print(f"Timing {label}, with the {allocator} allocator", file=sys.stderr)
            variables = PEER_VARIABLES | {"GLIBC_TUNABLES": tunables}
            with closing(Worker(self, file.stem, python, variables)) as theirs:
                try:
                    self.versions[file.stem] = theirs.ask("versions")
                    for row in rows:
                        for contender in theirs.ask("contenders", row.name):
                            self._time_peer(row, contender, ours, theirs)
                except WorkerError as error:
                    self._fail(rows, label, str(error))

    def _time_peer(self, row: Row, contender: str, ours: Worker, theirs: Worker) -> None:
        try:
            if theirs.ask("start", row.name, contender):
                ours.ask("start", row.name, HOPYARD)
                self._take_turns(row, contender, ours, theirs)
        except WorkerError as error:
            self._fail([row], contender, str(error))

    def _take_turns(self, row: Row, contender: str, ours: Worker, theirs: Worker | None) -> None:
        def turn_of(worker: Worker, threads: int) -> Callable[[], float]:
            return lambda: median(worker.ask("turn", threads, self.seconds / TURNS))

        sides = [turn_of(ours, max(row.threads, self.threads))]
        sides += [turn_of(theirs, self.threads)] if theirs else []
        turns = [[turn() for turn in sides] for _ in range(TURNS)]
        times = [median(side) for side in zip(*turns, strict=True)]
        self.outcomes.append(Outcome(row.name, contender, *times))
        shown = " beside ".join(f"{time:,.2f}" for time in reversed(times))
        print(f"  {row.name}: {contender}: {shown} {row.unit.label}", file=sys.stderr)

    def _fail(self, rows: list[Row], contender: str, error: str) -> None:
        self.outcomes += [Outcome(row.name, contender, error=error) for row in rows]
