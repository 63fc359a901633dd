"""Trains one script on each loader, in PyG's environment, and prints JSON.

Usage: accuracy cora|facebook FOLDER
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
import torch_geometric.loader
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch_geometric.nn import GraphSAGE

import hopyard as hy
import hopyard.pyg

SEEDS = range(5)


def classify(loader: Callable[[list[int], str], Iterable], seed: int) -> float:
    """Test accuracy at the epoch of the best validation accuracy."""
    torch.manual_seed(seed)
    model = GraphSAGE(1433, 64, 2, 7, dropout=0.5)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
    train, others = (
        loader([10, 10], "train"),
        [list(loader([-1, -1], own)) for own in ("val", "test")],
    )

    @torch.no_grad()
    def accuracy(batches: Iterable) -> float:
        hits = [(model(b.x, b.edge_index).argmax(1) == b.y)[: b.batch_size] for b in batches]
        return torch.cat(hits).float().mean().item()

    scores = []
    for _ in range(20):
        model.train()
        for batch in train:
            optimizer.zero_grad()
            size = batch.batch_size
            cross_entropy(model(batch.x, batch.edge_index)[:size], batch.y[:size]).backward()
            optimizer.step()
        model.eval()
        scores.append([accuracy(batches) for batches in others])
    return max(scores, key=lambda pair: pair[0])[1]


def cora(db: hy.Database, folder: Path) -> dict[str, list[float]]:
    db.import_nodes("paper", folder / "papers.csv.gz", label="topic")
    db.import_edges("cites", folder / "cites.csv", undirected=True)
    g = db.snapshot()
    data = hopyard.pyg.to_pyg(g)
    data = torch_geometric.data.Data(x=data.words, y=data.y, edge_index=data.edge_index)

    def options(split: str) -> dict[str, object]:
        mask = torch.from_numpy(g.get_nodes("paper")["split"] == split)
        return {
            "input_nodes": mask,
            "batch_size": 64 if split == "train" else 1000,
            "shuffle": True,
        }

    def ours(fanouts: list[int], split: str) -> Iterable:
        return hopyard.pyg.NeighborLoader(g, fanouts, x="words", **options(split))

    def theirs(fanouts: list[int], split: str) -> Iterable:
        return torch_geometric.loader.NeighborLoader(data, fanouts, **options(split))

    return {
        name: [classify(own, seed) for seed in SEEDS]
        for name, own in [("hopyard", ours), ("pyg", theirs)]
    }


def area_under_curve(scores: torch.Tensor, labels: torch.Tensor) -> float:
    negatives = scores[labels == 0].sort().values
    below = sum(
        torch.searchsorted(negatives, scores[labels == 1], right=side) for side in (False, True)
    )
    return (below.double().mean() / 2 / len(negatives)).item()


def predict_links(
    loader: Callable[..., Iterable],
    x: torch.Tensor,
    train: torch.Tensor,
    test: torch.Tensor,
    seed: int,
) -> float:
    torch.manual_seed(seed)
    model = GraphSAGE(x.shape[1], 64, 2)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.003)

    def scores(batch: torch_geometric.data.Data) -> torch.Tensor:
        src, dst = model(x[batch.n_id], batch.edge_index)[batch.edge_label_index]
        return (src * dst).sum(1)

    options = {"batch_size": 2048, "neg_sampling": "binary", "shuffle": True}
    batches = loader([10, 5], edge_label_index=train, **options)
    for _ in range(6):
        for batch in batches:
            optimizer.zero_grad()
            binary_cross_entropy_with_logits(scores(batch), batch.edge_label).backward()
            optimizer.step()
    labels = (torch.arange(test.shape[1]) < test.shape[1] // 2).float()
    with torch.no_grad():
        tested = loader([10, 5], edge_label_index=test, edge_label=labels, batch_size=8192)
        return area_under_curve(torch.cat([scores(batch) for batch in tested]), labels)


def facebook(db: hy.Database, folder: Path) -> dict[str, list[float]]:
    """Of the links, 70% carry messages, 20% are trained on and 10% are tested on."""
    db.import_nodes("page", folder / "facebook_target.csv", label="page_type")
    db.import_edges("likes", folder / "facebook_edges.csv", undirected=True)
    whole = db.snapshot()
    random = np.random.default_rng(0)
    ids = random.permutation(whole.num_edges("likes"))
    tenth = len(ids) // 10
    held_out = whole.get_edges("likes", ids[: 3 * tenth])
    g = whole.view(exclude=held_out)
    data = torch_geometric.data.Data(
        edge_index=hopyard.pyg.to_pyg(g).edge_index, num_nodes=g.num_nodes("page")
    )
    links = torch.from_numpy(np.stack([held_out.src_nodes.index, held_out.dst_nodes.index]))
    strangers = torch.from_numpy(random.integers(0, data.num_nodes, (2, tenth)))
    train, test = links[:, tenth:], torch.cat([links[:, :tenth], strangers], dim=1)
    kinds = torch.nn.functional.one_hot(torch.from_numpy(g.get_nodes("page").labels.copy()))
    degrees = torch.from_numpy(g.degrees(g.get_nodes("page"), "likes")).log1p()
    x = torch.cat(
        [kinds, degrees[:, None], torch.from_numpy(random.normal(size=(data.num_nodes, 27)))], dim=1
    ).float()

    def ours(*arguments: object, **options: object) -> Iterable:
        return hopyard.pyg.LinkNeighborLoader(g, *arguments, **options)

    def theirs(*arguments: object, **options: object) -> Iterable:
        return torch_geometric.loader.LinkNeighborLoader(data, *arguments, **options)

    return {
        name: [predict_links(own, x, train, test, seed) for seed in SEEDS[:3]]
        for name, own in [("hopyard", ours), ("pyg", theirs)]
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, hy.open(scratch) as opened:
        print(
            json.dumps({"cora": cora, "facebook": facebook}[sys.argv[1]](opened, Path(sys.argv[2])))
        )
