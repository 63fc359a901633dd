"""Writes the files that the jobs read, and keeps them beside the cached graph."""

import gzip
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from tools.bench.imports.source import Source

BATCH_ROWS = 2**20


def write_files(source: Source) -> None:
    """Each file appears whole or not at all."""
    for path in source.files:
        if path.exists():
            continue
        print(f"Writing {path}", file=sys.stderr)
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name(f"partial-{path.name}")
        if path == source.node_file:
            _write(partial, iter([pa.table({"id": source.ids(np.arange(source.nodes))})]))
        elif path.suffix == ".npy":
            np.save(partial, source.ends())
        else:
            _write(partial, _edge_batches(source))
        partial.replace(path)


def _edge_batches(source: Source) -> Iterator[pa.Table]:
    ids = source.ids(np.arange(source.nodes))
    for first in range(0, source.edges, BATCH_ROWS):
        rows = slice(first, first + BATCH_ROWS)
        columns = {end: ids[source.column(end)[rows]] for end in ("src", "dst")}
        if source.job.weights:
            columns["weight"] = source.column("weight")[rows]
        yield pa.table(columns)


def _write(path: Path, batches: Iterator[pa.Table]) -> None:
    first = next(batches)
    plain = csv.WriteOptions(quoting_style="none", quoting_header="none")
    with (
        gzip.open(path, "wb", compresslevel=6) if path.suffix == ".gz" else path.open("wb") as file,
        parquet.ParquetWriter(file, first.schema)
        if path.suffix == ".parquet"
        else csv.CSVWriter(file, first.schema, write_options=plain) as writer,
    ):
        for batch in chain([first], batches):
            writer.write(batch)
