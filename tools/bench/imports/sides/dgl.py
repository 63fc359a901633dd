"""DGL builds compressed columns in memory. Edges are turned around, so those are Hopyard's rows."""

import dgl
import torch

from tools.bench.imports.trial import Trial
from tools.bench.queries.ways import THREADS
from tools.bench.sides import dgl as side

versions = side.versions


def run(trial: Trial) -> None:
    side.set_threads(THREADS)
    trial.mark_level()
    ends = torch.from_numpy(trial.source.ends())
    with trial.timed():
        src, dst = ends.to(getattr(torch, trial.way))
        graph = dgl.graph((dst, src), num_nodes=trial.source.nodes)
        # Unlike create_formats_, this builds no other format.
        indptr, indices, _ = graph.adj_tensors("csc")
    trial.source.check(len(indices), lambda seed: indices[indptr[seed] : indptr[seed + 1]].numpy())
