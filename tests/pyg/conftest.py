import pytest
import torch
from torch_geometric.data import Data, HeteroData

import hopyard as hy

USERS, ITEMS = 30, 20


@pytest.fixture
def db(tmp_path):
    with hy.open(tmp_path / "test.hy") as opened:
        yield opened


def nodes(count):
    return {"x": torch.randn(count, 3), "y": torch.randint(4, (count,))}


def edges(sources, targets, count):
    """With loops and parallel edges. No two have the same time."""
    ends = torch.stack([torch.randint(sources, (count,)), torch.randint(targets, (count,))])
    return {
        "edge_index": ends,
        "edge_attr": torch.randn(count, 2),
        "w": torch.rand(count) + 0.1,
        "at": torch.randperm(count),
    }


@pytest.fixture
def plain():
    torch.manual_seed(0)
    return Data(**nodes(USERS), **edges(USERS, USERS, 70))


@pytest.fixture
def typed():
    torch.manual_seed(1)
    data = HeteroData({"user": nodes(USERS), "item": nodes(ITEMS)})
    data["user", "buy", "item"].update(buy := edges(USERS, ITEMS, 60))
    data["user", "knows", "user"].update(edges(USERS, USERS, 40))
    data["item", "rev_buy", "user"].update(buy | {"edge_index": buy["edge_index"].flip(0)})
    return data
