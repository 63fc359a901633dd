import tempfile
from pathlib import Path

import numpy as np
import pytest

import hopyard as hy


@pytest.fixture
def db(tmp_path):
    with hy.open(tmp_path / "test.hy") as opened:
        yield opened


@pytest.fixture
def public_data():
    folder = Path(__file__).resolve().parents[3] / "shared/data"
    if not folder.exists():
        pytest.skip(f"the public graphs are not in {folder}")
    return folder


@pytest.fixture
def graph_of(db):
    """Makes nodes `n` from 0 and edges `e`, with the INT TIME `at` and the WEIGHT `w` if given."""

    def make(pairs, nodes=0, undirected=False, **columns):
        declared = {"at": "at INT TIME", "w": "w DOUBLE WEIGHT", "x": "x DOUBLE"}
        listed = ", ".join(declared[name] for name in columns)
        db.execute(
            "CREATE NODE n (id INT); CREATE EDGE e FROM n TO n"
            + (f" ({listed})" if columns else "")
            + (" UNDIRECTED" if undirected else "")
        )
        src, dst = np.array(pairs, np.int64).reshape(-1, 2).T
        db.import_nodes("n", {"id": np.arange(max(nodes, *src + 1, *dst + 1, 0))})
        db.import_edges("e", {"src": src, "dst": dst, **columns})
        return db.snapshot()

    return make


@pytest.fixture
def shop(db):
    """Users 1 to 4 and items a to c. User 3 has only an id, and neither 3 nor 4 has bought."""
    db.execute(
        """
        CREATE NODE user (id INT, age INT, city STRING, vip BOOL, score DOUBLE, emb FLOAT[2],
                          churned INT LABEL);
        CREATE NODE item (id STRING, kind STRING LABEL, price FLOAT, emb HALF[2]);
        CREATE EDGE buy FROM user TO item (rating FLOAT WEIGHT, at TIMESTAMP TIME, note STRING);
        CREATE EDGE knows FROM user TO user UNDIRECTED;
        """
    )
    db.import_nodes(
        "user",
        {
            "id": [1, 2, 3, 4],
            "age": [30, 40, None, 50],
            "city": ["Oslo", "Lima", None, "Oslo"],
            "vip": [True, False, None, True],
            "score": [0.5, 1.5, None, 2.5],
            "emb": [[1, 2], [3, 4], None, [-5, -6]],
            "churned": [0, 1, None, 0],
        },
    )
    db.import_nodes(
        "item",
        {
            "id": ["a", "b", "c"],
            "kind": ["toy", "book", "toy"],
            "price": [1.0, 2.0, 4.0],
            "emb": np.array([[1, 10], [2, 20], [4, 40]], np.float16),
        },
    )
    db.import_edges(
        "buy",
        {
            "src": [1, 1, 2, 1],
            "dst": ["a", "b", "b", "c"],
            "rating": [5, 4, 3, 0],
            "at": ["2026-03-03", "2026-03-01", "2026-03-04", "2026-03-02"],
            "note": ["x", None, "y", "z"],
        },
    )
    db.import_edges("knows", {"src": [1, 3, 3], "dst": [2, 1, 3]})
    return db.snapshot()


@pytest.fixture
def socket():
    """Not in tmp_path, which may be too long for one."""
    with tempfile.TemporaryDirectory() as folder:
        yield f"unix:{folder}/socket"


@pytest.fixture
def server(db, socket):
    with hy.serve(db, socket) as started:
        yield started


@pytest.fixture
def client(server):
    return hy.connect(server.address)


@pytest.fixture
def endless():
    """A chain on the shop that would run for years, in little memory."""
    return "V('user')" + ".outV('knows')" * 100 + ".alias('end').where(end.age + age < 0).limit(1)"
