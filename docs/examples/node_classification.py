"""Trains GraphSAGE to tell the field of a paper from its noisy words and its citations."""

import tempfile

import numpy as np
import torch
from torch_geometric.nn import GraphSAGE

import hopyard as hy
from hopyard.pyg import NeighborLoader

torch.manual_seed(0)
random = np.random.default_rng(0)
field = np.arange(2000) % 4
words = np.eye(16)[field] + random.normal(size=(2000, 16))
citing = random.integers(0, 2000, 10_000)
cited = 4 * random.integers(0, 500, 10_000) + field[citing]

with tempfile.TemporaryDirectory() as folder, hy.open(folder) as db:
    papers = {"id": range(2000), "field": field, "words": words, "train": random.random(2000) < 0.5}
    db.import_nodes("paper", papers, label="field")
    db.import_edges("cites", {"src": citing, "dst": cited}, undirected=True)
    g = db.snapshot()

    def loader(condition: str) -> NeighborLoader:
        seeds = g.query(f'V("paper").where({condition}).alias("s")')["s"]
        return NeighborLoader(
            g, [10, 5], input_nodes=seeds, x="words", batch_size=128, shuffle=True
        )

    model = GraphSAGE(16, 32, num_layers=2, out_channels=4)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    train = loader("train")
    for _ in range(4):
        for batch in train:
            optimizer.zero_grad()
            scores = model(batch.x, batch.edge_index)[: batch.batch_size]
            torch.nn.functional.cross_entropy(scores, batch.y[: batch.batch_size]).backward()
            optimizer.step()

    hits = [
        (model(b.x, b.edge_index).argmax(1) == b.y)[: b.batch_size] for b in loader("not train")
    ]
    print(f"test accuracy: {torch.cat(hits).float().mean():.2f}")
