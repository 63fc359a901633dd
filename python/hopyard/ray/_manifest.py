"""What the shards of one graph share, and the file that holds it."""

import json
import os
import tempfile
import weakref
from dataclasses import asdict, dataclass, field
from pathlib import Path
from shutil import rmtree

import hopyard as hy

FORMAT = 1
FILE = "shards.json"


@dataclass
class Manifest:
    schema: str
    """The CREATE statements."""
    folders: list[str]
    """Of each shard's database, beside the file."""
    counts: dict[str, int] = field(default_factory=dict)
    label_names: dict[str, list[str]] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            fields = json.loads((folder / FILE).read_bytes())
            if fields["format"] != FORMAT:
                raise ValueError(f"its format {fields['format']} is of a later release")
            return cls(**fields)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise hy.StorageError(f"{str(folder)!r} is no sharded graph: {error}") from None

    def write(self, folder: Path) -> None:
        """Durably, and only if there is none."""
        with tempfile.NamedTemporaryFile("w", dir=folder) as file:
            json.dump(asdict(self), file)
            file.flush()
            os.chmod(file.name, folder.stat().st_mode & 0o666)
            os.fsync(file.fileno())
            os.link(file.name, folder / FILE)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Blueprint:
    """An empty database with the graph's types, on which calls and files are checked."""

    def __init__(self, schema: str) -> None:
        folder = tempfile.mkdtemp(prefix="hopyard-")
        weakref.finalize(self, rmtree, folder, ignore_errors=True)
        with hy.open(folder) as db:
            db.execute(schema)
            self.snapshot = db.snapshot()
