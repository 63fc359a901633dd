import pytest
import torch
from torch_geometric.data import HeteroData

import hopyard as hy
from hopyard.pyg import NeighborLoader, from_pyg, to_pyg


@pytest.mark.parametrize("graph", ["plain", "typed"])
def test_a_graph_comes_back_as_it_went(request, db, graph):
    data = request.getfixturevalue(graph)
    data.node_stores[0].update({"mask": torch.arange(30) < 5, "name": list(map(str, range(30)))})
    g = from_pyg(data, db, weight_attr="w", time_attr="at")
    back = to_pyg(g)
    assert type(back) is type(data)
    assert len(g.schema.edges) == (1 if graph == "plain" else 2)
    for own, given in zip(back.stores, data.stores, strict=True):
        assert set(own.keys()) - {"num_nodes"} == set(given.keys())
        for name, values in given.items():
            assert own[name] == values if name == "name" else own[name].equal(values)
            assert name == "name" or own[name].dtype == values.dtype


def test_relations_that_share_a_name_keep_it(db):
    data = HeteroData({"a": {"num_nodes": 2}, "b": {"num_nodes": 3}})
    for key in [("a", "to", "b"), ("b", "to", "a"), ("a", "b", "a")]:
        data[key].edge_index = torch.tensor([[0], [1]])
    g = from_pyg(data, db)
    assert to_pyg(g, edge_types=data.edge_types).metadata() == data.metadata()
    assert NeighborLoader(data, [1], "a").metadata() == data.metadata()


def test_undirected_edges_holes_and_ids(db):
    db.import_edges(
        "e", {"src": [5, 6, 7], "dst": [6, 7, 7], "edge_id": [10, 20, 30]}, undirected=True
    )
    db.execute("DELETE V('node', 5)")
    data = to_pyg(db.snapshot())
    assert (data.num_nodes, data.edge_index.tolist(), data.e_id.tolist()) == (
        3,
        [[1, 2, 2], [2, 2, 1]],
        [20, 30, 20],
    )


def test_a_failure_leaves_no_type_and_touches_none_that_exists(db, plain):
    plain.edge_index[0, 0] = 99
    with pytest.raises(hy.DataError, match="99"):
        from_pyg(plain, db)
    assert not db.snapshot().schema.nodes
    db.import_nodes("node", {"id": [1]})
    with pytest.raises(hy.SchemaError, match="exists already"):
        from_pyg(plain, db)
    assert db.snapshot().num_nodes("node") == 1
