"""The order of a loader's inputs, and the threads that work ahead."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch

from hopyard.errors import ArgumentError
from hopyard.pyg._tensors import Array

Job = TypeVar("Job")
Made = TypeVar("Made")


@dataclass
class Epochs:
    inputs: int
    batch_size: int = 1
    shuffle: bool = False
    drop_last: bool = False
    sampler: Iterable[int] | None = None
    seed: int | None = None
    generator: torch.Generator | None = None
    rank: int = 0
    world_size: int = 1
    epoch: int = 0

    def __post_init__(self) -> None:
        if self.batch_size < 1:
            raise ArgumentError(f"batch_size must be at least 1, not {self.batch_size}")
        if not 0 <= self.rank < self.world_size:
            raise ArgumentError(f"rank {self.rank} is not below world_size {self.world_size}")
        if self.shuffle and self.world_size > 1 and self.seed is None:
            raise ArgumentError("a shuffle that ranks share needs the same seed on each")
        if self.sampler is not None and (self.shuffle or self.world_size > 1):
            raise ArgumentError("a sampler decides the order, so leave out shuffle and world_size")

    def __len__(self) -> int:
        count = self.inputs if self.sampler is None else len(self.sampler)  # type: ignore[arg-type]
        return self._steps(count)

    def fresh_seed(self) -> int:
        """From PyTorch's generator, so that `torch.manual_seed` replays it."""
        return int(torch.randint(2**62, (), generator=self.generator, device="cpu"))

    def next(self) -> Iterator[tuple[Array, np.random.Generator]]:
        """The positions of each batch among the inputs, with the random numbers for it."""
        key = [self.fresh_seed() if self.seed is None else self.seed, self.epoch]
        self.epoch += 1
        if self.sampler is not None:
            order = np.fromiter(self.sampler, np.int64)
        elif self.shuffle:
            order = np.random.default_rng(key).permutation(self.inputs)
        else:
            order = np.arange(self.inputs)
        own = order[self.rank :: self.world_size]

        def batch(step: int) -> tuple[Array, np.random.Generator]:
            positions = own[step * self.batch_size : (step + 1) * self.batch_size]
            random = np.random.default_rng([*key, 1 + self.rank, step])
            # Every rank takes as many steps, or the others would wait for it.
            return positions if len(positions) else order[:1], random

        return map(batch, range(self._steps(len(order))))

    def _steps(self, count: int) -> int:
        whole, rest = divmod(count, self.batch_size * self.world_size)
        return whole + (rest != 0 and not self.drop_last)


def made_ahead(
    make: Callable[[Job], Made], jobs: Iterator[Job], threads: int, ahead: int
) -> Iterator[Made]:
    """make(job) for each job in order."""
    if threads == 0:
        yield from map(make, jobs)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="hopyard")
    try:
        waiting: deque[Future[Made]] = deque(
            pool.submit(make, job) for job in itertools.islice(jobs, ahead)
        )
        while waiting:
            made = waiting.popleft().result()
            waiting.extend(pool.submit(make, job) for job in itertools.islice(jobs, 1))
            yield made
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
