"""PyG builds compressed columns in memory, as its NeighborSampler does first."""

import torch
import torch_geometric
from torch_geometric.data import Data
from torch_geometric.sampler.utils import to_csc

from tools.bench.imports.trial import Trial
from tools.bench.queries.ways import THREADS


def versions() -> str:
    return f"PyG {torch_geometric.__version__} with PyTorch {torch.__version__}"


def run(trial: Trial) -> None:
    torch.set_num_threads(THREADS)
    trial.mark_level()
    # Turned around, so that its columns are Hopyard's rows.
    ends = torch.from_numpy(trial.source.ends(("dst", "src")))
    with trial.timed():
        data = Data(edge_index=ends.to(getattr(torch, trial.way)), num_nodes=trial.source.nodes)
        indptr, indices, _ = to_csc(data)
    trial.source.check(len(indices), lambda seed: indices[indptr[seed] : indptr[seed + 1]].numpy())
