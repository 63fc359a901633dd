"""The negative pairs of a batch of links."""

import math

import numpy as np
from torch_geometric.sampler import NegativeSampling

import hopyard as hy
from hopyard.pyg._relations import Relation
from hopyard.pyg._sampling import Sampler, time_column
from hopyard.pyg._tensors import Array, to_array


class NegativeDraws:
    def __init__(self, sampler: Sampler, relation: Relation, how: NegativeSampling) -> None:
        self.is_triplet: bool = how.is_triplet()
        self._graph = sampler.graph
        self._relation = relation
        self._amount = how.amount
        self._src_sums = self._sums(how.src_weight, relation.src)
        self._dst_sums = self._sums(how.dst_weight, relation.dst)
        src_time, dst_time = (
            time_column(sampler.schema.nodes[end]) for end in (relation.src, relation.dst)
        )
        self._follows_time = bool(dst_time or time_column(relation.stored))
        if sampler.time and dst_time and self._dst_sums is not None:
            raise hy.ArgumentError("dst_weight would draw nodes from after the cut-off")
        # Another source might not exist yet.
        self._keeps_sources = self.is_triplet or bool(sampler.time and src_time)
        self._sources = (
            None if self._keeps_sources else to_array(self._graph.get_nodes(relation.src).index)
        )

    def draw(
        self, src: Array, times: Array | None, random: np.random.Generator
    ) -> tuple[Array, Array, Array]:
        """Their sources and destinations, and the positive that each stands beside."""
        owners = np.arange(math.ceil(len(src) * self._amount)) % len(src)
        if self._sources is None:
            sources = src[owners]
        elif self._src_sums is None:
            sources = random.choice(self._sources, len(owners))
        else:
            sources = _by_weight(self._src_sums, len(owners), random)
        if self._dst_sums is not None:
            return sources, _by_weight(self._dst_sums, len(owners), random), owners
        drawn = self._graph.sample_negatives(
            self._graph.get_nodes(self._relation.src, index=sources),
            self._relation.along,
            1,
            before=times[owners] if times is not None and self._follows_time else None,
            inclusive=times is not None and self._follows_time,
            seed=int(random.integers(2**63)),
        )
        targets = to_array(drawn.index).ravel()
        exists = targets >= 0
        if self.is_triplet and not exists.all():
            raise hy.DataError(
                f'the "{self._relation.src}" node with the index {sources[~exists][0]} has an '
                "edge to every other, and so no negative"
            )
        return sources[exists], targets[exists], owners[exists]

    def _sums(self, weights: object, node_type: str) -> Array | None:
        if weights is None:
            return None
        array = to_array(weights).astype(np.float64)
        if (
            array.shape != (self._graph.index_size(node_type),)
            or not (array >= 0).all()
            or not 0 < array.sum() < np.inf
        ):
            raise hy.ArgumentError(
                f'negatives need a weight of 0 or more for each "{node_type}" node'
            )
        return np.cumsum(array)


def _by_weight(sums: Array, count: int, random: np.random.Generator) -> Array:
    return np.asarray(sums.searchsorted(random.random(count) * sums[-1], side="right"))
