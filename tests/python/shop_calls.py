"""Calls on a snapshot of the shop, which between them use every part of the protocol."""

import datetime

import numpy as np

PATH = ["buy", "~buy"]
EDGES = ["buy", "~buy", "knows"]
DAY = datetime.timedelta(days=1)
SAMPLED = 'V("user").alias("u").outE("buy").sample(2).alias("e").dst().alias("i")'

CALLS = {
    "counts": lambda g: (g.version, g.num_nodes("user"), g.num_edges("~buy"), g.index_size("item")),
    "schema": lambda g: g.schema,
    "nodes": lambda g: g.get_nodes("user", [[1, 3], [-1, 4]]),
    "one_node": lambda g: g.get_nodes("item", "b"),
    "all_nodes": lambda g: g.get_nodes("item"),
    "no_nodes": lambda g: g.get_nodes("item", []),
    "padded_nodes": lambda g: g.get_nodes("item", ["z", None, "a"], missing="pad"),
    "nodes_at": lambda g: g.get_nodes("user", index=[3, -1, 0]),
    "edges": lambda g: g.get_edges("~buy", [[3], [-1]]),
    "all_edges": lambda g: g.get_edges("knows"),
    "found_edges": lambda g: g.find_edges("knows", [2, 4], [1, 1]),
    "degrees": lambda g: g.degrees([[1, 9]], "buy", missing="pad"),
    "layers": lambda g: g.sample_layers([1, 2, 4], PATH, [2, 3], seed=1),
    "ragged": lambda g: g.sample_layers([1, 3], "knows", [-1, -1]),
    "weighted": lambda g: g.sample_layers([1], "buy", [4], strategy="edge_weight", seed=2),
    "reduced": lambda g: g.sample_layers([1, 4], "buy", [3]).layer_nodes(1).embedding_agg("max"),
    "timed": lambda g: g.sample_layers(
        [1, 1], "buy", [-1], before=["2026-03-02", "2026-03-09"], inclusive=True, window=7 * DAY
    ),
    "filtered": lambda g: g.sample_layers([1], PATH, [-1, -1], where={"buy": "price > 1"}),
    "without_pairs": lambda g: g.sample_layers([1], "buy", [-1], exclude={"buy": ([1], ["a"])}),
    "without_edges": lambda g: g.sample_layers([1], "buy", [-1], exclude=g.get_edges("buy", [1])),
    "aggregate": lambda g: g.aggregate([1, 2, 3], PATH, [2, 2], "emb", "mean", seed=3),
    "subgraph": lambda g: g.sample_subgraph(
        {"user": [1, 1, 3], "item": ["c"]}, EDGES, [2, 1], seed=4
    ),
    "disjoint": lambda g: g.sample_subgraph([1, 2], EDGES, [-1, -1], disjoint=True, max_nodes=9),
    "induced": lambda g: g.induced_subgraph([1, 3], "knows"),
    "links": lambda g: g.sample_links("buy", [1, 2], ["a", "b"], PATH, [2], seed=5),
    "negatives": lambda g: g.sample_negatives(
        [2, 3], "buy", 2, "in_degree", ["a", "b"], {"kind": 0.5}, True, seed=6
    ),
    "walks": lambda g: g.random_walk([1, 4], "knows", 3, p=0.5, q=2, seed=7),
    "mixed_walks": lambda g: g.random_walk([1, 4], PATH, 3, weighted=True, seed=8),
    "view": lambda g: g.view(before="2026-03-03", exclude=g.get_edges("buy", [1])).get_edges("buy"),
    "rows": lambda g: g.query(
        'V("user", $ids).where(score < $x and city != $city).values("age", "emb", "vip")',
        {"ids": np.array([1, 2]), "x": 9.5, "city": "Ro\0me"},
    ),
    "aliases": lambda g: g.query(SAMPLED, seed=9),
    "aliases_and_rows": lambda g: g.query(f"{SAMPLED}.values(u.age, price)", seed=9),
    "queried_subgraph": lambda g: g.query('V("user", 1).subgraph("knows", [-1]).alias("s")'),
    "prepared": lambda g: g.prepare('V("item", $id).values("price")').run({"id": "c"}),
    "batches": lambda g: list(g.prepare('V("user").shuffle().batch(3).alias("u")').batches(seed=1)),
    "unknown_id": lambda g: g.sample_layers([1, 9], "buy", [1]),
    "unknown_column": lambda g: g.aggregate([1], "buy", [1], "emp"),
    "wrong_ids": lambda g: g.sample_subgraph(["a"], "buy", [1]),
    "malformed": lambda g: g.query("V("),
}
