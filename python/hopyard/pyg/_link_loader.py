from typing import Any, Unpack

import numpy as np
import torch
from torch_geometric.sampler import NegativeSampling

import hopyard as hy
from hopyard.pyg._attributes import read_column
from hopyard.pyg._loader import Fanouts, Graph, Loader, Options
from hopyard.pyg._negatives import NegativeDraws
from hopyard.pyg._relations import every_relation, find_relation, mirror
from hopyard.pyg._sampling import Sample
from hopyard.pyg._tensors import Array, to_array, to_indexes


class LinkNeighborLoader(Loader):
    """Batches of links with their sampled neighbourhoods, as PyG's loader of this name gives them.

    `edge_label_index` is `Edges`, two rows of indexes, an edge type, or an edge type and either of
    those. Unlike PyG's, it keeps each batch's own links out of its neighbourhoods, unless
    `exclude_targets` is false, and draws no negative that is an edge.
    """

    def __init__(
        self,
        data: Graph,
        num_neighbors: Fanouts,
        edge_label_index: Any = None,
        edge_label: Any = None,
        edge_label_time: Any = None,
        *,
        neg_sampling: NegativeSampling | str | dict[str, Any] | tuple[Any, ...] | None = None,
        neg_sampling_ratio: float | None = None,
        exclude_targets: bool = True,
        **options: Unpack[Options],
    ) -> None:
        key, links = _split_type(edge_label_index)
        how = (
            NegativeSampling("binary", neg_sampling_ratio)
            if neg_sampling_ratio
            else NegativeSampling.cast(neg_sampling)
        )

        def read_inputs() -> int:
            links_read = self._read_links(key, links)
            self._negatives = how and NegativeDraws(self._sampler, self._relation, how)
            self._read_labels(links_read, edge_label)
            self._read_times(links_read, edge_label_time)
            return len(self._src)

        super().__init__(data, num_neighbors, read_inputs, key is not None, **options)
        # A rev_ type that is stored by itself holds the targets too.
        opposite = every_relation(self._sampler.schema).get(mirror(self._relation.triple))
        has_own = opposite is not None and opposite.stored.name != self._relation.stored.name
        self._opposite = opposite if has_own else None
        self._excludes = exclude_targets

    def _read_links(self, key: Any, links: Any) -> Any:
        graph, schema = self._sampler.graph, self._sampler.schema
        if key is None and isinstance(links, hy.Edges):
            key = links.edge_type
        elif key is None and len(schema.edges) != 1:
            raise hy.ArgumentError(
                f"edge_label_index must name one of the edge types {list(schema.edges)}"
            )
        self._relation = find_relation(schema, key or next(iter(schema.edges)))
        links = graph.get_edges(self._relation.stored.name) if links is None else links
        if isinstance(links, hy.Edges):
            ends = [links.src_nodes, links.dst_nodes]
            if links.edge_type.startswith("~") != self._relation.is_reversed:
                ends.reverse()
        elif (array := to_array(links)).ndim == 2 and len(array) == 2:
            ends = list(array)
        else:
            raise hy.ArgumentError(f"edge_label_index has the shape {array.shape}, not (2, links)")
        self._src = to_indexes(graph, self._relation.src, ends[0])
        self._dst = to_indexes(graph, self._relation.dst, ends[1])
        return links

    def _read_labels(self, links: Any, labels: Any) -> None:
        self._labels: torch.Tensor | None = None
        if labels is None:
            return
        if self._negatives and self._negatives.is_triplet:
            raise hy.ArgumentError("triplet negatives take no edge_label")
        if isinstance(labels, str):
            if not isinstance(links, hy.Edges):
                raise hy.ArgumentError("edge_label names a column only where the links are Edges")
            links[labels]  # Raises for a column that is not there.
            labels = read_column(self._relation.stored, links, labels)
        self._labels = torch.as_tensor(labels).cpu()
        if len(self._labels) != len(self._src):
            raise hy.ArgumentError(
                f"edge_label has {len(self._labels)} rows, for {len(self._src)} links"
            )
        if self._negatives and len(self._labels) and self._labels.min() == 0:
            self._labels = self._labels + 1  # As in PyG, 0 is left to the negatives.

    def _read_times(self, links: Any, times: Any) -> None:
        if times is None and self._sampler.time is not None:
            times = links.timestamps if isinstance(links, hy.Edges) else None
            if times is None:
                raise hy.ArgumentError("time_attr needs edge_label_time, or Edges that have a TIME")
        self._times = (
            None
            if times is None
            else self._sampler.cutoffs(times, len(self._src), "edge_label_time")
        )

    def _sample(self, positions: Array, random: np.random.Generator) -> Sample:
        src, dst = self._src[positions], self._dst[positions]
        times = None if self._times is None else self._times[positions]
        exclude = self._targets(src, dst) if self._excludes else None
        src_pairs = dst_pairs = np.arange(len(positions))  # The positive that each end is for.
        is_triplet = self._negatives and self._negatives.is_triplet
        if self._negatives:
            more_src, more_dst, owners = self._negatives.draw(src, times, random)
            dst, dst_pairs = np.concatenate([dst, more_dst]), np.concatenate([dst_pairs, owners])
            if not is_triplet:
                src, src_pairs = np.concatenate([src, more_src]), dst_pairs

        cutoffs = None if times is None else self._by_type(times[src_pairs], times[dst_pairs])
        sample = self._sampler.sample(self._by_type(src, dst), cutoffs, random, exclude)
        src_index = sample.seed_index[self._relation.src][: len(src)]
        dst_index = sample.seed_index[self._relation.dst][-len(dst) :]
        pair_of_seed = sample.beside(np.concatenate([src_pairs, dst_pairs]))
        for key, store in sample.stores.items():
            if isinstance(key, str) and self._sampler.disjoint:
                store["batch"] = pair_of_seed[store["batch"]]

        links = sample.stores.setdefault(self._relation.triple, {})
        links["input_id"] = sample.beside(positions)
        if is_triplet:
            self._add_triplets(sample, src_index, dst_index, times)
            return sample
        links["edge_label_index"] = torch.stack([src_index, dst_index])
        links["edge_label"] = self._labels_of(positions, len(src), src_index.device)
        links["edge_label_time"] = None if times is None else sample.beside(times[src_pairs])
        return sample

    def _by_type(self, of_src: Array, of_dst: Array) -> dict[str, Array]:
        if self._relation.src == self._relation.dst:
            return {self._relation.src: np.concatenate([of_src, of_dst])}
        return {self._relation.src: of_src, self._relation.dst: of_dst}

    def _targets(self, src: Array, dst: Array) -> dict[str, tuple[hy.Nodes, ...]]:
        graph, relation = self._sampler.graph, self._relation
        ends = (graph.get_nodes(relation.src, index=src), graph.get_nodes(relation.dst, index=dst))
        return {relation.along: ends} | (
            {self._opposite.along: ends[::-1]} if self._opposite else {}
        )

    def _labels_of(self, positions: Array, count: int, device: torch.device) -> torch.Tensor | None:
        if self._labels is None and not self._negatives:
            return None
        given = (
            torch.ones(len(positions))
            if self._labels is None
            else self._labels[torch.from_numpy(positions)]
        )
        return torch.cat([given, given.new_zeros(count - len(given), *given.shape[1:])]).to(device)

    def _add_triplets(
        self, sample: Sample, src_index: torch.Tensor, dst_index: torch.Tensor, times: Array | None
    ) -> None:
        src, dst = sample.stores[self._relation.src], sample.stores[self._relation.dst]
        count = len(src_index)
        src["src_index"] = src_index
        dst["dst_pos_index"] = dst_index[:count]
        dst["dst_neg_index"] = dst_index[count:].view(-1, count).t().contiguous().squeeze(-1)
        if times is not None:
            src["seed_time"] = dst["seed_time"] = sample.beside(times)


def _split_type(given: Any) -> tuple[Any, Any]:
    """The edge type that is named, and the links that are given. Either may be None."""

    def is_type(value: Any) -> bool:
        is_triple = (
            isinstance(value, tuple | list) and len(value) == 3 and isinstance(value[0], str)
        )
        return is_triple or isinstance(value, str)

    if is_type(given):
        given = (given, None)
    if not isinstance(given, tuple | list) or len(given) != 2 or not is_type(given[0]):
        return None, given
    return given[0] if isinstance(given[0], str) else tuple(given[0]), given[1]
