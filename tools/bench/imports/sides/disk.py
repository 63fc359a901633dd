"""The disk alone: a sequential write and one sync, of as many bytes as the edges have as int64."""

import os

from tools.bench.imports.trial import Trial

BLOCK_BYTES = 2**20


def versions() -> str:
    return ""


def run(trial: Trial) -> None:
    block = os.urandom(BLOCK_BYTES)
    with (trial.scratch / "plain").open("wb", buffering=0) as file, trial.timed():
        while trial.written < 16 * trial.source.edges:
            trial.written += file.write(block)
        os.fsync(file.fileno())
