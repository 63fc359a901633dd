"""A task splits each file into Ray's object store, then one for each shard imports its share."""

import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Any

import ray

import hopyard as hy
from hopyard import _core
from hopyard.ray._graph import Placement, ShardedGraph, collect, open
from hopyard.ray._manifest import FILE, Blueprint, Manifest

Share = list[tuple[Any, int]]
"""References to one shard's messages, each with the number of edges in earlier files."""

# Each would have the shards of an edge's two ends agree on whether it stays.
_REFUSED = {"duplicates": "keep", "on_error": "error"}


def _split(
    schema: str, name: str, file: bytes, shards: int, options: dict[str, Any]
) -> Iterator[Any]:
    """Messages for one shard after another, again and again; and last the rows and labels."""
    blueprint = Blueprint(schema)
    of_edges = name in blueprint.snapshot.schema.edges
    rows = _core._RowSplitter(
        blueprint.snapshot, of_edges, name, os.fsdecode(file), shards, **options
    )
    while messages := rows.next():
        for message in messages:  # noqa: UP028 - Ray sends to it, which a list cannot take.
            yield message
    yield rows.report.rows_loaded, rows.label_names


def _build(
    folder: str, schema: str, number: int, count: int, shares: dict[str, tuple[bool, Share]]
) -> dict[str, int]:
    """Gives how many nodes of each type the shard owns."""
    rmtree(folder, ignore_errors=True)  # What an earlier try of this task has left.
    os.makedirs(folder)
    blueprint = Blueprint(schema)
    with hy.open(folder) as db:
        _core._create_shard(db, blueprint.snapshot)
        for name, (creates, share) in shares.items():
            messages = ((ray.get(reference), before) for reference, before in share)
            _core._load_shard(
                db,
                number,
                count,
                name,
                creates,
                lambda own=messages: next(own, None),  # type: ignore[misc]
            )
        graph = db.snapshot()
    return {name: graph.num_nodes(name) for name in blueprint.snapshot.schema.nodes}


def _check(
    declared: Mapping[str, Any],
    kind: str,
    sources: Mapping[str, Any],
    options: Mapping[str, Mapping[str, Any]],
) -> None:
    for name in sources:
        if name not in declared:
            raise hy.SchemaError(f"the schema has no {kind} type {name!r}")
        given = options.get(name, {})
        for option, allowed in _REFUSED.items():
            if given.get(option, allowed) != allowed:
                raise hy.ArgumentError(f"shards take only {option}={allowed!r}")
        if given.get("on_missing", "error") not in ("error", "create"):
            raise hy.ArgumentError("shards take only on_missing='error' or 'create'")


def load(
    path: str | os.PathLike[str],
    schema: str,
    *,
    shards: int,
    nodes: Mapping[str, Any] | None = None,
    edges: Mapping[str, Any] | None = None,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    placement: Placement | None = None,
) -> ShardedGraph:
    """Writes a new sharded graph into the folder `path`, and opens it.

    `schema` is CREATE statements. `nodes` and `edges` give each type's files, as an import takes
    them, and `options` each type's import options. Files are read in parallel.
    """
    folder = Path(path).absolute()
    nodes, edges, options = nodes or {}, edges or {}, options or {}
    if shards < 1:
        raise hy.ArgumentError(f"there must be at least one shard, not {shards}")
    if (folder / FILE).exists():
        raise hy.StorageError(f"{str(folder)!r} holds a sharded graph already")
    types = Blueprint(schema).snapshot.schema
    _check(types.nodes, "node", nodes, options)
    _check(types.edges, "edge", edges, options)
    if unused := [name for name in options if name not in nodes and name not in edges]:
        raise hy.ArgumentError(f"options names {unused[0]!r}, which has no files")
    files = {name: _core._list_files(own) for name, own in {**nodes, **edges}.items()}

    mark = secrets.token_hex(4)  # So that no load touches the folders of another.
    manifest = Manifest(
        str(types),
        [f"shard-{number}-{mark}" for number in range(shards)],
        dict.fromkeys([*types.nodes, *types.edges], 0),
    )
    shares = _split_all(manifest, files, options)
    folder.mkdir(parents=True, exist_ok=True)
    _build_all(folder, manifest, shares, options, placement)
    manifest.write(folder)
    return open(folder, placement=placement)


def _split_all(
    manifest: Manifest, files: dict[str, list[bytes]], options: Mapping[str, Mapping[str, Any]]
) -> list[dict[str, Share]]:
    """Each shard's share of each type. Counts the rows and the labels into the manifest."""
    shards = len(manifest.folders)
    split: Any = ray.remote(_split)
    tasks = [
        (name, split.remote(manifest.schema, name, os.path.abspath(file), shards, own))
        for name, own in ((name, dict(options.get(name, {}))) for name in files)
        for file in files[name]
    ]
    shares: list[dict[str, Share]] = [{name: [] for name in files} for _ in range(shards)]
    for name, task in tasks:
        *messages, last = task
        rows, labels = collect(last)
        for position, message in enumerate(messages):
            shares[position % shards][name].append((message, manifest.counts[name]))
        manifest.counts[name] += rows
        known = manifest.label_names.get(name, [])
        manifest.label_names[name] = list(dict.fromkeys(known + labels))
    return shares


def _build_all(
    folder: Path,
    manifest: Manifest,
    shares: list[dict[str, Share]],
    options: Mapping[str, Mapping[str, Any]],
    placement: Placement | None,
) -> None:
    def run(function: Any, number: int, *arguments: Any) -> Any:
        task = ray.remote(function).options(**placement(number) if placement else {})
        return task.remote(str(folder / manifest.folders[number]), *arguments)

    creates = {name for name, own in options.items() if own.get("on_missing") == "create"}
    count = len(shares)
    builds = [
        run(
            _build, number, manifest.schema, number, count, {n: (n in creates, own[n]) for n in own}
        )
        for number, own in enumerate(shares)
    ]
    ray.wait(builds, num_returns=count)
    try:
        owned = collect(builds)
    except Exception:
        with suppress(Exception):
            ray.get([run(_remove, number) for number in range(count)])
        raise
    manifest.counts |= {name: sum(own[name] for own in owned) for name in owned[0]}


def _remove(folder: str) -> None:
    rmtree(folder, ignore_errors=True)
