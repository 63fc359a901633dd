"""The actors, and the snapshot that asks them."""

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import ray
from numpy.typing import NDArray
from ray.exceptions import RayActorError, RayTaskError

import hopyard as hy
from hopyard import _core
from hopyard.ray._manifest import Blueprint, Manifest

Message: TypeAlias = NDArray[np.uint8]
Placement: TypeAlias = Callable[[int], Mapping[str, Any]]
"""Ray's options for the shard of each number, such as the resources that pin it to a machine."""


def collect(references: Any) -> Any:
    """As ray.get, but raises Hopyard's errors as they were raised."""
    try:
        return ray.get(references)
    except RayTaskError as error:
        if isinstance(error.cause, hy.Error):
            raise error.cause from None
        raise
    except RayActorError as error:
        raise hy.ConnectionFailed(f"a shard has gone for good: {error}") from None


class _Shard:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    @cached_property
    def _graph(self) -> hy.Snapshot:
        return hy.open(self._folder, read_only=True).snapshot()

    def process(self) -> int:
        """Opens the database too."""
        _ = self._graph
        return os.getpid()

    def answer(self, request: Message) -> Message:
        return _core._answer_shard(self._graph, request)


@dataclass
class Traffic:
    """What has passed between this process and the shards. A message is a request or a reply."""

    rounds: int = 0
    messages: int = 0
    bytes_sent: int = 0
    bytes_received: int = 0


class ShardedGraph:
    """The shards of one graph. A pickled copy uses the same actors, while this one lives."""

    def __init__(self, manifest: Manifest, actors: list[Any]) -> None:
        self.actors = actors
        self.traffic = Traffic()
        self._manifest = manifest
        self._blueprint = Blueprint(manifest.schema)
        self._lock = threading.Lock()

    def snapshot(self) -> hy.Snapshot:
        """For lookups, `degrees`, `sample_layers`, `sample_subgraph` and `aggregate`."""
        own = self._manifest
        graph = _core._sharded_snapshot(
            self._blueprint.snapshot, len(self.actors), own.counts, own.label_names, self._exchange
        )
        graph._is_sharded = True  # type: ignore[attr-defined]
        return graph

    def close(self) -> None:
        """Ends the actors. The databases stay."""
        for actor in self.actors:
            ray.kill(actor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return ShardedGraph, (self._manifest, self.actors)

    def __repr__(self) -> str:
        return f"ShardedGraph({len(self.actors)} shards, {self._manifest.counts})"

    def _exchange(self, requests: list[Message | None]) -> list[Message | None]:
        sent = {number: own for number, own in enumerate(requests) if own is not None}
        asked = [self.actors[number].answer.remote(own) for number, own in sent.items()]
        replies = dict(zip(sent, collect(asked), strict=True))
        with self._lock:
            self.traffic.rounds += 1
            self.traffic.messages += 2 * len(asked)
            self.traffic.bytes_sent += sum(map(len, sent.values()))
            self.traffic.bytes_received += sum(map(len, replies.values()))
        return [replies.get(number) for number in range(len(requests))]


def open(path: str | os.PathLike[str], *, placement: Placement | None = None) -> ShardedGraph:
    """Starts an actor for each shard that `load` has written. Ray restarts one that dies."""
    folder = Path(path).absolute()
    manifest = Manifest.read(folder)
    shard: Any = ray.remote(max_restarts=-1, max_task_retries=-1)(_Shard)
    actors = [
        shard.options(**placement(number) if placement else {}).remote(str(folder / name))
        for number, name in enumerate(manifest.folders)
    ]
    collect([actor.process.remote() for actor in actors])
    return ShardedGraph(manifest, actors)
