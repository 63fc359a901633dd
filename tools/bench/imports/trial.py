"""One run of one job, in a process of its own and in its side's environment.

Usage: trial FILE
Reads a pickled Trial from FILE, and leaves there the Trial with its findings, or its error.
"""

import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from time import monotonic

from tools.bench.imports.source import Source
from tools.bench.memory import private_kibibytes


@dataclass
class Trial:
    source: Source
    way: str
    # A folder for what it writes, which is deleted afterwards.
    scratch: Path

    versions: str = ""
    error: str = ""
    # By a clock that all processes share.
    start: float = 0
    stop: float = 0
    # Private bytes before the import, and the most that it added to them.
    level: int = 0
    peak: int = 0
    # Bytes on disk: all that reads map, and the id index among them.
    written: int = 0
    id_index: int = 0

    @property
    def seconds(self) -> float:
        return self.stop - self.start

    def mark_level(self) -> None:
        """Memory counts from here. Without this call, it counts from the timed part."""
        self.level = self.level or private_kibibytes() * 1024

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Starts with the input files in the page cache, and nothing else waiting for the disk."""
        for path in self.source.files:
            with path.open("rb") as file:
                while file.read(2**16):
                    pass
        os.sync()
        self.mark_level()
        self.start = monotonic()
        yield
        self.stop = monotonic()
        self.peak = private_kibibytes() * 1024 - self.level


def main(file: str) -> None:
    trial: Trial = pickle.loads(Path(file).read_bytes())
    try:
        side = import_module(f"tools.bench.imports.sides.{trial.source.job.side}")
        trial.versions = side.versions()
        side.run(trial)
    except Exception as error:
        traceback.print_exc()
        trial.error = f"{type(error).__name__}: {error}".splitlines()[0]
    Path(file).write_bytes(pickle.dumps(trial))


if __name__ == "__main__":
    main(*sys.argv[1:])
