"""Repeats the jobs in turns, so that all see the machine in the same state."""

import sys
from itertools import product
from statistics import median
from typing import NamedTuple

from tools.bench.imports.jobs import Job
from tools.bench.imports.launch import launch
from tools.bench.imports.source import Source
from tools.bench.imports.trial import Trial
from tools.bench.runner import ALLOCATORS


class Measured(NamedTuple):
    """Medians: the time of a job's fastest way, and the peak of its most frugal."""

    seconds: float
    peak: float
    # The fastest way's last trial. If it has an error, the figures mean nothing.
    last: Trial


def measure(sources: dict[str, Source], repeats: int) -> dict[Job, Measured]:
    trials: dict[str, dict[tuple[str, str], list[Trial]]] = {}
    for name, source in sources.items():
        # Hopyard runs with the allocator as users have it.
        allocators = list(ALLOCATORS) if source.job.peer else ["default"]
        trials[name] = {way: [] for way in product(source.job.ways, allocators)}
    fastest: dict[str, tuple[str, str]] = {}
    for _ in range(repeats):
        for name, ways in trials.items():
            if name in fastest and ways[fastest[name]][-1].error:
                continue
            for way, allocator in [fastest[name]] if name in fastest else ways:
                trial = launch(sources[name], way, ALLOCATORS[allocator])
                ways[way, allocator].append(trial)
                label = ", ".join(filter(None, (name, way, allocator * (len(ways) > 1))))
                found = trial.error or f"{trial.seconds:.2f} s, {trial.peak / 1e6:,.0f} MB"
                print(f"  {label}: {found}", file=sys.stderr)
            fastest[name] = min(ways, key=lambda way: _rank(ways[way][0]))
    return {
        sources[name].job: _summary(ways[fastest[name]], list(ways.values()))
        for name, ways in trials.items()
    }


def _rank(trial: Trial) -> tuple[bool, float]:
    return bool(trial.error), trial.seconds


def _summary(fastest: list[Trial], ways: list[list[Trial]]) -> Measured:
    peaks = [median(trial.peak for trial in way) for way in ways if not way[-1].error]
    return Measured(median(trial.seconds for trial in fastest), min(peaks, default=0), fastest[-1])
