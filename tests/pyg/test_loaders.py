import gc
import threading

import numpy as np
import pytest
import torch
from torch_geometric.data import Data
from torch_geometric.nn import GraphSAGE

import hopyard as hy
from hopyard.pyg import LinkNeighborLoader, NeighborLoader, from_pyg

BUY, BACK = ("user", "buy", "item"), ("item", "rev_buy", "user")


def pairs(index, src, dst):
    return list(zip(src[index[0]].tolist(), dst[index[1]].tolist(), strict=True))


def test_integers_are_indexes_and_features_are_never_implied(db):
    db.execute(
        "CREATE NODE n (id INT, emb HALF[2], age INT, kind STRING LABEL); CREATE EDGE e FROM n TO n"
    )
    db.import_nodes(
        "n",
        {"id": [2, 0, 1], "emb": [[1, 2], [3, 4], [5, 6]], "age": [7, 8, 9], "kind": list("aab")},
    )
    db.import_edges("e", {"src": [1], "dst": [2]})
    g = db.snapshot()
    [batch] = NeighborLoader(g, [5], [0])
    assert (batch.n_id.tolist(), batch.y.tolist(), batch.x, batch.num_nodes) == (
        [0, 2],
        [0, 1],
        None,
        2,
    )
    assert batch.edge_index.tolist() == [[1], [0]]
    [batch] = NeighborLoader(g, [5], g.get_nodes("n", [2]), x=["emb", "age"], y="age")
    assert (batch.x.tolist(), batch.x.dtype, batch.y.tolist()) == (
        [[1, 2, 7], [5, 6, 9]],
        torch.float32,
        [7, 9],
    )
    [batch] = NeighborLoader(g, [5], [2], edge_types=["~e"])
    assert batch.n_id.tolist() == [2, 0]


@pytest.mark.parametrize("graph", ["plain", "typed"])
def test_a_repeated_seed_has_its_own_row_and_the_same_answer(request, db, graph):
    g, seeds = from_pyg(request.getfixturevalue(graph), db), [3, 8, 3, 3, 5, 8]
    model = GraphSAGE(3, 4, num_layers=2)

    def answers(inputs):
        [batch] = NeighborLoader(
            g, [-1, -1], (next(iter(g.schema.nodes)), inputs), x="x", edge_attr="w", batch_size=9
        )
        assert batch.validate()
        assert all(
            sum(store.num_sampled_edges) == len(store.e_id) == len(store.edge_attr)
            for store in batch.edge_stores
        )
        assert batch.node_stores[0].n_id[: len(inputs)].tolist() == inputs
        whole = batch.to_homogeneous()
        return model(whole.x, whole.edge_index)[: len(inputs)]

    assert torch.allclose(answers(seeds), torch.cat([answers([seed]) for seed in seeds]), atol=1e-6)


@pytest.mark.parametrize("stores_reverse", [False, True])
@pytest.mark.parametrize("disjoint", [False, True])
def test_targets_stay_out_of_both_directions_and_negatives_are_no_edges(
    db, typed, stores_reverse, disjoint
):
    if stores_reverse:
        typed[BACK].w = typed[BACK].w + 1
    g = from_pyg(typed, db)
    assert ("rev_buy" in g.schema.edges) == stores_reverse
    bought = set(map(tuple, typed[BUY].edge_index.t().tolist()))
    seen = []
    for batch in LinkNeighborLoader(
        g, [-1, -1], g.get_edges("buy"), neg_sampling="binary", disjoint=disjoint, batch_size=16
    ):
        ids = batch["user"].n_id, batch["item"].n_id
        labelled = pairs(batch[BUY].edge_label_index, *ids)
        count = len(batch[BUY].input_id)
        assert batch[BUY].edge_label.tolist() == [1] * count + [0] * count
        messages = pairs(batch[BUY].edge_index, *ids) + pairs(batch[BACK].edge_index.flip(0), *ids)
        assert messages
        assert not set(messages) & set(labelled)
        assert not bought & set(labelled[count:])
        seen += labelled[:count]
    assert seen == list(map(tuple, typed[BUY].edge_index.t().tolist()))


def test_triplets_and_nodes_from_after_the_cut_off(db, typed):
    for store in typed.node_stores:
        store.born = torch.arange(store.num_nodes)
    g = from_pyg(typed, db, time_attr="born")
    links, times = torch.zeros(2, 9, dtype=torch.long), torch.full((9,), 12)
    options = {"edge_label_time": times, "time_attr": "born", "batch_size": 9}
    [batch] = LinkNeighborLoader(g, [3], (BUY, links), neg_sampling=("triplet", 4), **options)
    assert batch["item"].dst_neg_index.shape == (9, 4)
    assert batch["item"].batch[batch["item"].dst_neg_index].tolist() == [[i] * 4 for i in range(9)]
    [binary] = LinkNeighborLoader(g, [3], (BUY, links), neg_sampling_ratio=0.5, **options)
    assert binary[BUY].edge_label.tolist() == [1] * 9 + [0] * 5
    assert max(store.n_id.max() for own in (batch, binary) for store in own.node_stores) <= 12


def test_weights_decide_the_draws(db):
    db.import_edges("e", {"src": [1, 2, 3], "dst": [0, 0, 0], "w": [3.0, 1.0, 0.0]})
    g = db.snapshot()
    seeds = g.get_nodes("node", [0] * 4000)
    [batch] = NeighborLoader(g, [1], seeds, weight_attr="w", disjoint=True, batch_size=4000, seed=1)
    counts = torch.bincount(batch.e_id, minlength=3)
    assert abs(counts[0] - 3000) < 4 * (4000 * 0.75 * 0.25) ** 0.5
    assert counts[2] == 0


def test_a_seed_replays_each_epoch_at_any_number_of_threads(db, plain):
    g = from_pyg(plain, db)

    def epoch(loader):
        return [(batch.n_id.tolist(), batch.e_id.tolist()) for batch in loader]

    loaders = [
        NeighborLoader(g, [1, 1], batch_size=4, shuffle=True, seed=5, num_workers=n) for n in (0, 3)
    ]
    first, second = epoch(loaders[0]), epoch(loaders[0])
    loaders[1].set_epoch(1)
    assert first != second == epoch(loaders[1])
    unseeded = NeighborLoader(g, [1, 1], batch_size=4, shuffle=True)
    runs = []
    for _ in range(2):
        torch.manual_seed(3)
        unseeded.set_epoch(0)
        runs.append(epoch(unseeded))
    assert runs[0] == runs[1] != epoch(unseeded)


@pytest.mark.parametrize(
    ("inputs", "drop_last", "steps"), [(30, False, 3), (25, False, 3), (30, True, 2)]
)
def test_ranks_share_an_epoch_and_take_as_many_steps(db, plain, inputs, drop_last, steps):
    g, seen = from_pyg(plain, db), []
    for rank in range(3):
        options = {
            "rank": rank,
            "world_size": 3,
            "seed": 1,
            "shuffle": True,
            "drop_last": drop_last,
        }
        loader = NeighborLoader(g, [1], range(inputs), batch_size=4, **options)
        batches = [batch.input_id.tolist() for batch in loader]
        assert len(batches) == len(loader) == steps
        assert all(batches)
        seen += [own for batch in batches for own in batch]
    assert len(set(seen)) == (24 if drop_last else inputs)
    assert len(seen) - len(set(seen)) == (2 if inputs == 25 else 0)


def test_a_pass_that_is_left_ends_its_threads_and_errors_reach_the_caller(db, plain):
    g = from_pyg(plain, db)
    batches = iter(NeighborLoader(g, [2], num_workers=2))
    next(batches)
    threads = [own for own in threading.enumerate() if own.name.startswith("hopyard")]
    del batches
    gc.collect()
    for thread in threads:
        thread.join(60)
    assert threads
    assert not any(thread.is_alive() for thread in threads)
    with pytest.raises(hy.SchemaError, match="nothing"):
        list(NeighborLoader(g, [2], weight_attr="nothing"))


def test_batches_can_be_written_to_without_harm(db, plain):
    g = from_pyg(plain, db)
    loader = NeighborLoader(g, [0], x="x", batch_size=30)
    for _ in range(2):
        [batch] = loader
        assert torch.equal(batch.x, plain.x)
        assert batch.input_id.tolist() == list(range(30))
        batch.x.zero_()
        batch.input_id.zero_()


def test_a_data_keeps_every_attribute_as_it_is(plain):
    plain.update(
        {
            "y": plain.y[:, None],
            "names": list(map(str, range(30))),
            "mask": plain.y > 1,
            "title": "t",
        }
    )
    batch = NeighborLoader(plain, [2], transform=lambda own: own.update({"done": True}))([4, 9])
    assert torch.equal(batch.y, plain.y[batch.n_id])
    assert torch.equal(batch.mask, plain.mask[batch.n_id])
    assert (batch.names[:2], batch.title, batch.done) == (["4", "9"], "t", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "name one of the node types"),
        ({"input_nodes": ("user", [30])}, "30"),
        ({"input_nodes": ("user", [-1])}, "padding"),
        ({"input_nodes": ("user", [0.5])}, "integer"),
        ({"input_nodes": ("user", np.ones(3, bool))}, "mask"),
        ({"input_nodes": "user", "x": "z"}, "'z'"),
        ({"input_nodes": "user", "x": {"usr": "x"}}, "'usr'"),
        ({"input_nodes": "user", "time_attr": "w"}, "TIME of no type"),
        ({"input_nodes": "user", "time_attr": "at"}, "input_time"),
        ({"input_nodes": "user", "input_time": [1]}, "needs time_attr"),
        ({"input_nodes": "user", "edge_types": ["byu"]}, "not one of the edge types"),
        ({"input_nodes": "user", "shuffle": True, "world_size": 2}, "same seed"),
        ({"input_nodes": "user", "subgraph_type": "induced"}, "directional"),
    ],
)
def test_a_mistake_is_named_at_once(db, typed, options, message):
    with pytest.raises(hy.Error, match=message):
        NeighborLoader(from_pyg(typed, db, time_attr="at"), [1], **options)


def test_large_features_of_a_data_keep_their_type_and_shape():
    data = Data(x=torch.randn(3000, 4, 200).half(), edge_index=torch.randint(3000, (2, 9000)))
    batch = next(iter(NeighborLoader(data, [2], batch_size=3000, shuffle=True)))
    assert batch.x.dtype == torch.half
    assert batch.x.equal(data.x[batch.n_id])
