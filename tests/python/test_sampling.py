import numpy as np
import pytest

import hopyard as hy


def test_layers_are_padded_and_padding_yields_padding(shop):
    layers = shop.sample_layers([2, 4], ["buy", "~buy"], [2, 3], seed=1)
    assert layers.layer(1).shape == (2, 2)
    assert layers.layer_nodes(1).ids.tolist() == [["b", None], [None, None]]
    assert layers.layer_nodes(2).ids.tolist() == [[1, 2, -1]] + [[-1] * 3] * 3
    assert layers.layer_size(2) == 12
    edges = layers.layer_edges(2)
    assert edges.type == ("item", "user", "~buy")
    assert edges.src_ids[0].tolist() == ["b", "b", None]
    assert edges.edge_ids[0].tolist() == [1, 2, -1]


def test_a_full_hop_is_ragged_and_in_time_order(shop):
    layer = shop.sample_layers([1, 4, 2], "buy", [-1]).layer(1)
    nodes = layer.nodes
    assert isinstance(nodes, hy.SparseNodes)
    assert nodes.ids.tolist() == ["b", "c", "a", "b"]
    assert nodes.offsets.tolist() == [3, 0, 1]
    assert nodes.indptr.tolist() == [0, 3, 3, 4]
    assert nodes.indices.tolist() == [[0, 0], [0, 1], [0, 2], [2, 0]]
    assert nodes.dense_shape == nodes.to_dense().shape == (3, 3)
    assert [row.ids.tolist() for row in nodes] == [["b", "c", "a"], [], ["b"]]
    assert nodes.embedding_agg("max", "emb").tolist() == [[4, 40], [0, 0], [2, 20]]
    assert layer.edges.to_dense().edge_ids.tolist() == [[1, 3, 0], [-1] * 3, [2, -1, -1]]
    assert layer.edges.embedding_agg("sum", "rating").tolist() == [[9], [0], [3]]


def test_an_undirected_edge_shows_from_both_ends_and_a_loop_once(shop):
    edges = shop.sample_layers([1, 2, 3], "knows", [-1]).layer_edges(1)
    assert edges.src_ids.tolist() == [1, 1, 2, 3, 3]
    assert edges.dst_ids.tolist() == [2, 3, 1, 1, 3]
    assert edges.edge_ids.tolist() == [0, 1, 0, 1, 2]


def test_a_subgraph_numbers_seeds_first_and_expands_each_node_once(shop):
    sub = shop.sample_subgraph([2, 2, -1], ["buy", "~buy"], [-1, -1, -1])
    assert sub.nodes["user"].ids.tolist() == [2, 1]
    assert sub.nodes["item"].ids.tolist() == ["b", "c", "a"]
    assert sub.seed_index["user"].tolist() == [0, 0, -1]
    assert sub.edge_index["buy"].tolist() == [[0, 0, 1, 2], [0, 1, 1, 1]]
    assert sub.edge_index["~buy"].tolist() == [[1, 0], [0, 0]]
    assert sub.edges["buy"].edge_ids.tolist() == [2, 1, 3, 0]
    assert sub.node_counts["item"].tolist() == [0, 1, 0, 2]
    assert sub.edge_counts["buy"].tolist() == [1, 0, 3]
    assert sub.hops["item"].tolist() == [1, 3, 3]
    assert [part.tolist() for part in sub.csr("buy")] == [[0, 1, 4], [0, 0, 1, 2]]
    assert sub.to_dot().count(" -> ") == 4


def test_seeds_by_type_and_fanouts_by_edge(shop):
    seeds = {"user": [1], "item": shop.get_nodes("item", ["b"])}
    sub = shop.sample_subgraph(seeds, ["buy", "~buy"], {"buy": [0], "~buy": [-1]})
    assert sub.nodes["user"].ids.tolist() == [1, 2]
    assert sub.edge_index["buy"].shape == (2, 0)


def test_a_node_reached_twice_is_expanded_once(graph_of):
    g = graph_of([(0, 2), (1, 2), (2, 3)])
    assert g.sample_subgraph([0, 1], "e", [-1, -1]).edges["e"].edge_ids.tolist() == [0, 1, 2]
    apart = g.sample_subgraph([0, 1], "e", [-1, -1], disjoint=True)
    assert apart.edges["e"].edge_ids.tolist() == [0, 1, 2, 2]
    assert apart.batch["n"].tolist() == [0, 1] * 3
    capped = g.sample_subgraph([0, 1], "e", [-1, -1], max_nodes=3)
    assert capped.edge_index["e"].tolist() == [[2, 2], [0, 1]]


def test_an_induced_subgraph_has_each_node_once(graph_of):
    sub = graph_of([(5, 6), (6, 7)]).induced_subgraph([6, 5, 6], "e")
    assert sub.nodes["n"].ids.tolist() == [6, 5]
    assert sub.seed_index["n"].tolist() == [0, 1, 0]
    assert sub.edge_index["e"].tolist() == [[0], [1]]


def test_find_edges_and_degrees_keep_the_shape_of_their_input(shop):
    edges = shop.find_edges("~buy", [["b", "c"]], [[2, 2]])
    assert edges.edge_ids.tolist() == [[2, -1]]
    assert edges["rating"][0, 0] == 3
    assert shop.find_edges("knows", [1], [3]).src_ids.tolist() == [1]
    assert shop.degrees([[1, 3], [9, -1]], "knows", missing="pad").tolist() == [[2, 2], [0, 0]]


def test_a_fresh_seed_is_shown_and_replays(shop):
    def draw(**seed):
        return shop.sample_layers([1] * 50, "buy", [1], **seed)

    first = draw()
    assert draw().seed != first.seed
    assert np.array_equal(draw(seed=first.seed).layer_nodes(1).index, first.layer_nodes(1).index)
    assert set(first.layer_nodes(1).ids.ravel()) == {"a", "b", "c"}


def test_a_query_gives_the_arrays_of_the_typed_call(shop):
    text = 'V("user", $ids).outV("buy").sample(2).inV("buy").sample(1).alias("peer")'
    ids = np.array([1, 2] * 20)
    layers = shop.sample_layers(ids, ["buy", "~buy"], [2, 1], seed=5)
    peers = shop.query(text, {"ids": ids}, seed=5)["peer"]
    assert np.array_equal(peers.ids, layers.layer_nodes(2).ids)


def test_nodes_of_another_database_are_found_by_id(shop, tmp_path):
    with hy.open(tmp_path / "other.hy") as other:
        other.execute("CREATE NODE user (id INT)")
        other.import_nodes("user", {"id": [2]})
        seeds = other.snapshot().get_nodes("user")
    assert shop.sample_layers(seeds, "buy", [-1]).layer_nodes(1).ids.tolist() == ["b"]


def test_nodes_of_another_version_are_read_in_this_one(db, shop):
    old = shop.get_nodes("user", [[1]])
    db.import_nodes("user", {"id": [1, 9], "age": [31, 5]})
    assert db.snapshot().get_nodes("user", old)["age"].tolist() == [[31]]
    new = db.snapshot().get_nodes("user", [1, 9])
    assert shop.degrees(new, "buy", missing="pad").tolist() == [3, 0]
    with pytest.raises(hy.UnknownIdError, match="id 9"):
        shop.get_nodes("user", new)


def test_numpy_flags_are_flags(shop):
    assert shop.sample_subgraph([1], "buy", [9], np.True_, replace=np.True_).batch["item"].size


def test_unique_and_compact():
    unique, src, dst = hy.unique_and_compact([9, -1, 5, 9], [5, 7, 7, 5], [7, 5])
    assert (unique.tolist(), src.tolist(), dst.tolist()) == (
        [7, 5, 9, -1],
        [2, 3, 1, 2],
        [1, 0, 0, 1],
    )
    batch = hy.unique_and_compact([[1], np.array([3])], [[2], [3]], [[2], [3]])
    assert [unique.tolist() for unique, _, _ in batch] == [[2, 1], [3]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda g: g.sample_layers([1], ["buy", "buy"], [1, 1]), hy.SchemaError, '"~buy"'),
        (lambda g: g.sample_layers([1], "buy", [1, 1]), hy.ArgumentError, "more than one"),
        (lambda g: g.sample_layers([1], ["buy", "~buy"], [1]), hy.ArgumentError, "1 fanouts"),
        (lambda g: g.sample_layers([1], "buy", [-2]), hy.ArgumentError, "not -2"),
        (lambda g: g.sample_layers([1], "buy", [1.5]), hy.ArgumentError, "integers"),
        (lambda g: g.sample_layers([1], "knows", [1, None]), hy.ArgumentError, "not None"),
        (lambda g: g.sample_layers(g.get_edges("buy"), "buy", [1]), hy.ArgumentError, "its ids"),
        (lambda g: g.sample_layers([1], "byu", [1]), hy.SchemaError, 'did you mean "buy"'),
        (lambda g: g.sample_layers([8], "buy", [1]), hy.UnknownIdError, "id 8"),
        (lambda g: g.sample_layers([1], "buy", [1], strategy="x"), hy.ArgumentError, "uniform"),
        (lambda g: g.sample_layers([1], "buy", [1], seed=-1), hy.ArgumentError, "seed"),
        (lambda g: g.sample_layers([1], "buy", [1], sed=1), TypeError, "sed"),
        (lambda g: g.sample_layers([1], "buy", [1]).layer(0), hy.ArgumentError, "from 1"),
        (lambda g: g.sample_layers([1], "knows", [2**32] * 2), hy.LimitError, "memory limit"),
        (lambda g: g.sample_subgraph([1], "knows", [2**62], replace=True), hy.LimitError, "limit"),
        (lambda g: g.sample_subgraph([1], "buy", {"knows": [1]}), hy.ArgumentError, "no entry"),
        (lambda g: g.query("CREATE NODE n (id INT)"), hy.StateError, "snapshot"),
    ],
)
def test_bad_calls_name_the_cause(shop, call, error, message):
    with pytest.raises(error, match=message):
        call(shop)
