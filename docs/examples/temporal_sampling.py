"""Shows each payment only what came before it, as a model that flags fraud must see it."""

import datetime
import tempfile

import numpy as np

import hopyard as hy
from hopyard.pyg import NeighborLoader

random = np.random.default_rng(0)
payments = {
    "src": random.integers(0, 100, 5000),
    "dst": random.integers(0, 100, 5000),
    "amount": random.exponential(50, 5000),
    "at": np.datetime64("2026-01-01T00") + random.integers(0, 24 * 90, 5000),
}

with tempfile.TemporaryDirectory() as folder, hy.open(folder) as db:
    db.import_edges("paid", payments, src_type="account", dst_type="account", time="at")
    g = db.snapshot()
    judged = g.get_edges("paid", range(256))

    # Each payer's mean payment in the week before.
    week = datetime.timedelta(days=7)
    recent = g.sample_layers(
        judged.src_nodes, "paid", [20], strategy="latest", before=judged.timestamps, window=week
    )
    usual = recent.layer_edges(1).embedding_agg("mean", "amount")[:, 0]
    print(f"payments of more than thrice the usual: {np.sum(judged['amount'] > 3 * usual)}")

    # For a GNN, a subgraph for each payment. PyG's cut-offs include their own time.
    loader = NeighborLoader(
        g,
        [5, 5],
        input_nodes=judged.src_nodes,
        input_time=judged.timestamps - np.timedelta64(1, "ns"),
        time_attr="at",
        temporal_strategy="last",
        edge_attr="amount",
        edge_attrs="at",
        batch_size=64,
    )
    earlier = [batch.at <= batch.seed_time[batch.batch[batch.edge_index[1]]] for batch in loader]
    print(f"share of edges from the past: {np.concatenate(earlier).mean():.2f}")
