import os
import signal

import pytest
import ray
import torch

import hopyard as hy
from hopyard.pyg import NeighborLoader

OPTIONS = {"x": "emb", "edge_types": ["buy", "~buy", "knows"], "edge_attr": {"buy": "rating"}}


def shown(batch):
    return [
        {k: v.tolist() if torch.is_tensor(v) else v for k, v in own.items()} for own in batch.stores
    ]


def test_batches_are_those_of_one_database_with_ids_for_indexes(sharded, whole):
    ours, theirs = (
        NeighborLoader(g, [-1, -1], g.get_nodes("user", [8, 1, 8, 15, 22]), batch_size=3, **OPTIONS)
        for g in (sharded, whole)
    )
    for batch, expected in zip(ours, theirs, strict=True):
        for name in expected.node_types:
            ids = whole.get_nodes(name, index=expected[name].pop("n_id")).ids
            expected[name].node_id = ids.tolist()
        assert shown(batch) == shown(expected)
    with pytest.raises(hy.ArgumentError, match="no indexes"):
        NeighborLoader(sharded, [2], ("user", [0, 1]))


def test_an_epoch_survives_a_killed_actor(graph, sharded):
    def epoch():
        return NeighborLoader(
            sharded, [3, 2], "user", batch_size=4, shuffle=True, seed=1, **OPTIONS
        )

    expected = [shown(batch) for batch in epoch()]
    process = ray.get(graph.actors[1].process.remote())
    found = []
    for batch in epoch():
        found.append(shown(batch))
        if len(found) == 3:
            os.kill(process, signal.SIGKILL)
    assert found == expected
    assert ray.get(graph.actors[1].process.remote()) != process
