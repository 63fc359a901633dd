"""With full fanouts, a batch equals that of PyG's own loader, up to order."""

from collections import Counter

import pytest
import torch
import torch_geometric.loader as theirs
from torch_geometric.data import HeteroData
from torch_geometric.sampler import NegativeSampling

import hopyard.pyg as ours

BUY = ("user", "buy", "item")
COLUMNS = {"x": "x", "edge_attr": "edge_attr", "edge_attrs": ["w", "at"]}
MODES = {
    "plain": {},
    "disjoint": {"disjoint": True},
    "weighted": {"weight_attr": "w"},
    "edge_time": {"time_attr": "at"},
    "node_time": {"time_attr": "born"},
    "last": {"time_attr": "at", "temporal_strategy": "last"},
    "last_node": {"time_attr": "born", "temporal_strategy": "last"},
}
ENDS = ("edge_index", "edge_label_index")
POINTERS = ("src_index", "dst_pos_index")


def content(batch):
    """Each attribute, with nodes named by their seed and index, and without order."""
    if not isinstance(batch, HeteroData):
        node_stores, edge_stores = {"n": batch}, {("n", "e", "n"): batch}
    else:
        node_stores, edge_stores = dict(batch.node_items()), dict(batch.edge_items())
    names, found = {}, {}
    for key, store in node_stores.items():
        seeds = store.batch.tolist() if store.get("batch") is not None else [0] * len(store.n_id)
        names[key] = list(zip(seeds, store.n_id.tolist(), strict=True))
        rows = zip(names[key], map(str, store.x.tolist()), store.y.tolist(), strict=True)
        found[key, "nodes"] = Counter(rows)
        found[key, "first"] = names[key][: store.get("batch_size", 0)]
        for name in POINTERS:
            found[key, name] = name in store and [names[key][i] for i in store[name]]
    for key, store in edge_stores.items():
        for name in ENDS:
            ends = store[name].t().tolist() if name in store else []
            found[key, name] = [(names[key[0]][src], names[key[2]][dst]) for src, dst in ends]
        columns = [map(str, store[name].tolist()) for name in ("e_id", "edge_attr", "w", "at")]
        found[key, "edge_index"] = Counter(zip(found[key, "edge_index"], *columns, strict=True))
    for key, store in (node_stores | edge_stores).items():
        for name in (
            "input_id",
            "batch_size",
            "num_sampled_nodes",
            "num_sampled_edges",
            "edge_label",
            "edge_label_time",
            "seed_time",
        ):
            value = store.get(name)
            found[key, name] = value.tolist() if torch.is_tensor(value) else value
    return found


@pytest.fixture(params=["snapshot", "emulated", "data"])
def compare(request, db):
    def run(loader, data, mode, **options):
        options |= MODES[mode] | {"batch_size": 7}
        if options.get("time_attr") == "born":
            for store in data.node_stores:
                store.born = torch.randperm(store.num_nodes)
        # Parallel edges tie on their node's time, and each loader may take either.
        for store in data.edge_stores if mode == "last_node" else []:
            ends = store.edge_index.t().tolist()
            is_first = torch.tensor([ends.index(pair) == i for i, pair in enumerate(ends)])
            for name in ("edge_attr", "w", "at"):
                store[name] = store[name][is_first]
            store.edge_index = store.edge_index[:, is_first]
        fanouts = [2, 2] if mode.startswith("last") else [-1, -1]
        source, more = data, {}
        if request.param != "data":
            ours.from_pyg(data, db, time_attr=options.get("time_attr"))
            source, more = (
                db.snapshot("cpu" if request.param == "snapshot" else "emulated"),
                COLUMNS,
            )
        if loader == "LinkNeighborLoader":
            more = more | {"exclude_targets": False}
        expected = getattr(theirs, loader)(data, fanouts, **options)
        found = getattr(ours, loader)(source, fanouts, **options, **more)
        assert len(found) == len(expected) > 1
        for own, other in zip(found, expected, strict=True):
            assert type(own) is type(other)
            assert own.validate()
            assert content(own) == content(other)

    return run


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("graph", ["plain", "typed"])
def test_nodes(compare, request, graph, mode):
    data = request.getfixturevalue(graph)
    seeds = torch.randperm(20)[:17]
    times = {"input_time": torch.randint(60, (17,))} if "time_attr" in MODES[mode] else {}
    compare(
        "NeighborLoader",
        data,
        mode,
        input_nodes=seeds if graph == "plain" else ("item", seeds),
        **times,
    )


@pytest.mark.parametrize("seeds", [None, torch.arange(30) % 3 == 0])
def test_all_nodes_and_masks(compare, plain, seeds):
    compare("NeighborLoader", plain, "plain", input_nodes=seeds)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("key", [None, BUY, ("user", "knows", "user"), ("item", "rev_buy", "user")])
def test_links(compare, plain, typed, key, mode):
    links = torch.randint(20, (2, 17))
    options = {"edge_label_index": (key, links) if key else links, "edge_label": torch.rand(17)}
    if "time_attr" in MODES[mode]:
        options["edge_label_time"] = torch.randint(60, (17,))
    compare("LinkNeighborLoader", typed if key else plain, mode, **options)


@pytest.mark.parametrize("mode", ["plain", "disjoint", "edge_time"])
@pytest.mark.parametrize("how", [("binary", 1), ("binary", 2), ("triplet", 1), ("triplet", 3)])
@pytest.mark.parametrize("key", [None, BUY])
def test_negatives(compare, plain, typed, key, how, mode):
    """Weights that leave one node at each end make both loaders draw the same."""
    weights = [torch.eye(size)[5] for size in (30, 20 if key else 30)]
    links = torch.randint(20, (2, 17))
    options = {"edge_label_index": (key, links) if key else links}
    options["neg_sampling"] = NegativeSampling(*how, *weights)
    if how[0] == "binary":
        options["edge_label"] = torch.arange(17) % 3
    if mode == "edge_time":
        options["edge_label_time"] = torch.randint(60, (17,))
    compare("LinkNeighborLoader", typed if key else plain, mode, **options)
