"""Starts a trial's process, and watches its memory from outside."""

import os
import pickle
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from time import monotonic, sleep

from tools.bench.imports.source import Source
from tools.bench.imports.trial import Trial
from tools.bench.memory import private_kibibytes
from tools.bench.queries.ways import THREADS
from tools.bench.runner import PEER_VARIABLES, PEERS, ROOT, peer_python

SAMPLE_SECONDS = 0.004


@cache
def _python(peer: str | None) -> str | None:
    return peer_python(PEERS / f"{peer}.yml") if peer else sys.executable


def _take_cores() -> None:
    """The command line has no option for threads, but like every library it counts its cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])


def launch(source: Source, way: str, tunables: str) -> Trial:
    variables = os.environ | (PEER_VARIABLES | {"LD_LIBRARY_PATH": ""} if source.job.peer else {})
    variables |= dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), str(THREADS))
    variables["GLIBC_TUNABLES"] = tunables
    # Not in the system's temporary folder, which may lie in memory.
    with tempfile.TemporaryDirectory(dir=source.graph.folder) as scratch:
        trial: Trial = Trial(source, way, Path(scratch))
        file = trial.scratch / "trial"
        if not (python := _python(source.job.peer)):
            trial.error = "the environment could not be created"
            return trial
        file.write_bytes(pickle.dumps(trial))
        command = [python, "-m", "tools.bench.imports.trial", str(file)]
        samples = []
        with subprocess.Popen(
            command, cwd=ROOT, env=variables, stdout=sys.stderr, preexec_fn=_take_cores
        ) as process:
            while process.poll() is None:
                samples.append((private_kibibytes(process.pid) * 1024, monotonic()))
                sleep(SAMPLE_SECONDS)
        if process.returncode:
            trial.error = f"the process exited with status {process.returncode}"
            return trial
        trial = pickle.loads(file.read_bytes())
    during = [size - trial.level for size, time in samples if trial.start <= time <= trial.stop]
    trial.peak = max([trial.peak, *during])
    return trial
