"""Times one loader, in its peer's environment, and prints JSON.

Usage: epoch LOADER GRAPH_FOLDER WORKERS SEEDS
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import perf_counter

import numpy as np
import torch

from tools.bench.graphs.graph import EDGE, NODE, Graph
from tools.bench.sides.tensors import compressed, features

FANOUTS = [15, 10, 5]
BATCH_SIZE = 1024

# The indexes of a batch's nodes, their features, and its number of edges.
Batch = tuple[torch.Tensor, torch.Tensor, int]


class Epoch:
    def __init__(self, name: str, graph: Graph, seeds: torch.Tensor, workers: int) -> None:
        self._is_graphbolt = name == "graphbolt"
        makers = {
            "hopyard": hopyard,
            "hopyard_data": hopyard_data,
            "pyg": pyg,
            "graphbolt": graphbolt,
        }
        self._loader = makers[name](graph, seeds, workers)

    def __iter__(self) -> Iterator[Batch]:
        for batch in self._loader:
            if self._is_graphbolt:
                edges = sum(len(hop.sampled_csc.indices) for hop in batch.sampled_subgraphs)
                yield batch.input_nodes, batch.node_features["x"], edges
            else:
                store = batch.node_stores[0]
                yield store.n_id, store.x, batch.num_edges


def hopyard(graph: Graph, seeds: torch.Tensor, workers: int) -> Iterable:
    import hopyard as hy
    from hopyard.pyg import NeighborLoader

    g = hy.open(graph.database, read_only=True).snapshot()
    options = {"edge_types": [f"~{EDGE}"], "x": "emb", "batch_size": BATCH_SIZE, "shuffle": True}
    return NeighborLoader(g, FANOUTS, seeds, **options)


def data_of(graph: Graph) -> object:
    from torch_geometric.data import Data

    indptr, indices = compressed(graph, dtype=np.int64)
    return Data(
        x=features(graph), edge_index=torch.stack([indices, torch.repeat_interleave(indptr.diff())])
    )


def hopyard_data(graph: Graph, seeds: torch.Tensor, workers: int) -> Iterable:
    from hopyard.pyg import NeighborLoader

    return NeighborLoader(data_of(graph), FANOUTS, seeds, batch_size=BATCH_SIZE, shuffle=True)


def pyg(graph: Graph, seeds: torch.Tensor, workers: int) -> Iterable:
    from torch_geometric.loader import NeighborLoader

    options = {"batch_size": BATCH_SIZE, "shuffle": True, "is_sorted": True}
    return NeighborLoader(
        data_of(graph),
        FANOUTS,
        seeds,
        num_workers=workers,
        persistent_workers=workers > 0,
        **options,
    )


def graphbolt(graph: Graph, seeds: torch.Tensor, workers: int) -> Iterable:
    import dgl.graphbolt as gb

    store = gb.BasicFeatureStore({("node", None, "x"): gb.TorchBasedFeature(features(graph))})
    pipe = gb.ItemSampler(gb.ItemSet(seeds.int(), names="seeds"), BATCH_SIZE, shuffle=True)
    # GraphBolt lists fanouts from the last hop to the first.
    pipe = pipe.sample_neighbor(gb.fused_csc_sampling_graph(*compressed(graph)), FANOUTS[::-1])
    return gb.DataLoader(pipe.fetch_feature(store, node_feature_keys=["x"]), num_workers=workers)


def main(name: str, folder: str, workers: str, count: str) -> None:
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    graph = Graph.open(Path(folder))
    seeds = np.random.default_rng().permutation(graph.nodes[NODE])[: int(count)]
    epoch = Epoch(name, graph, torch.from_numpy(seeds), int(workers))
    for _, (nodes, x, _) in zip(range(4), epoch, strict=False):
        if not np.array_equal(x[-99:], graph.mapped(f"{NODE}.emb")[nodes[-99:].numpy()]):
            sys.exit("the features are not those of the nodes")
    start = perf_counter()
    sizes = [(len(x), edges) for _, x, edges in epoch]
    seconds = perf_counter() - start
    print(
        json.dumps(
            {
                "seconds": seconds,
                "nodes": sum(s[0] for s in sizes),
                "edges": sum(s[1] for s in sizes),
            }
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
