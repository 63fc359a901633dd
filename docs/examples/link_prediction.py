"""Learns from earlier purchases to predict later ones, and stores the embeddings for lookups."""

import tempfile

import numpy as np
import torch
from torch_geometric.data import HeteroData
from torch_geometric.nn import GraphSAGE, to_hetero

import hopyard as hy
from hopyard.pyg import LinkNeighborLoader, NeighborLoader

torch.manual_seed(0)
random = np.random.default_rng(0)
users = random.integers(0, 500, 8000)
items = 5 * random.integers(0, 60, 8000) + users % 5  # Each user keeps to one of five tastes.
days = np.datetime64("2026-01-01") + random.integers(0, 100, 8000)
SPLIT = "2026-03-21"

with tempfile.TemporaryDirectory() as folder, hy.open(folder) as db:
    db.execute("""
        CREATE NODE user (id INT, emb FLOAT[16]);
        CREATE NODE item (id STRING, emb FLOAT[16]);
        CREATE EDGE buy FROM user TO item (at TIMESTAMP TIME)
    """)
    buys = {"src": users, "dst": [f"sku{item}" for item in items], "at": days}
    db.import_edges("buy", buys, on_missing="create")
    g = db.snapshot()
    train = g.view(before=SPLIT)
    later = g.query('E("buy").where(at >= $split).alias("e")', {"split": SPLIT})["e"]

    def loader(links: hy.Edges) -> LinkNeighborLoader:
        return LinkNeighborLoader(
            train, [10, 5], links, neg_sampling="binary", batch_size=256, shuffle=True
        )

    links = loader(train.get_edges("buy"))
    tables = torch.nn.ModuleDict(
        {t: torch.nn.Embedding(g.index_size(t), 16) for t in g.schema.nodes}
    )
    model = to_hetero(GraphSAGE(16, 16, num_layers=2), links.metadata())
    optimizer = torch.optim.Adam([*tables.parameters(), *model.parameters()], lr=0.01)

    def embed(batch: HeteroData) -> dict[str, torch.Tensor]:
        return model(
            {t: table(batch[t].n_id) for t, table in tables.items()}, batch.edge_index_dict
        )

    def score(batch: HeteroData) -> tuple[torch.Tensor, torch.Tensor]:
        z, (user, item) = embed(batch), batch["buy"].edge_label_index
        return (z["user"][user] * z["item"][item]).sum(1), batch["buy"].edge_label

    for _ in range(3):
        for batch in links:
            optimizer.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(*score(batch)).backward()
            optimizer.step()

    with torch.no_grad():
        hits = [(scores > 0) == labels for scores, labels in map(score, loader(later))]
        print(f"accuracy on later purchases: {torch.cat(hits).float().mean():.2f}")
        with db.transaction() as tx:
            for name in tables:
                for batch in NeighborLoader(g, [10, 5], name, batch_size=256):
                    size = batch[name].batch_size
                    ids = g.get_nodes(name, index=batch[name].n_id[:size]).ids
                    tx.upsert_nodes(name, {"id": ids, "emb": embed(batch)[name][:size]})

    taste = db.snapshot().get_nodes("user", [0])["emb"][0]
    print(db.execute('V("item").orderBy(dot(emb, $taste), desc).limit(3)', {"taste": taste}))
