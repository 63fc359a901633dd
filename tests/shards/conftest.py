import os
import sys
from pathlib import Path

import numpy as np
import pytest

import hopyard as hy

# Ray reads these as it is imported. The second keeps it on loopback.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
import ray

import hopyard.ray

sys.path.append(str(Path(__file__).parents[1] / "python"))  # For `described`.

USERS, ITEMS = 60, 25
SCHEMA = """
    CREATE NODE user (id INT, age INT, emb FLOAT[3], kind STRING LABEL);
    CREATE NODE item (id STRING, price DOUBLE, emb HALF[2]);
    CREATE NODE day (id INT, at INT TIME);
    CREATE EDGE buy FROM user TO item (rating FLOAT WEIGHT, at INT TIME, note STRING);
    CREATE EDGE knows FROM user TO user (w INT WEIGHT, at INT TIME) UNDIRECTED;
    CREATE EDGE seen FROM user TO day;
"""


@pytest.fixture(scope="session", autouse=True)
def cluster():
    ray.init(
        "local",
        num_cpus=2,
        include_dashboard=False,
        object_store_memory=200 << 20,
        _node_ip_address="127.0.0.1",
    )
    yield
    ray.shutdown()


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """With ties, loops, parallel edges, zero weights and nulls, in CSV and Parquet files."""
    folder = tmp_path_factory.mktemp("files")
    rng = np.random.default_rng(0)
    users, items = np.arange(USERS) * 7 - 20, np.array([f"i{n:02}" for n in range(ITEMS)])

    def edges(count, ends, weight):
        src, dst = rng.choice(users[:-5], count), rng.choice(ends, count)
        return {
            "src": src,
            "dst": dst,
            weight: rng.integers(5, size=count),
            "at": rng.integers(20, size=count),
        }

    with hy.open(folder / "made.hy") as db:
        db.execute(SCHEMA)
        emb = [None if n % 9 == 0 else rng.normal(size=3).tolist() for n in range(USERS)]
        kinds = rng.choice(list("zyxw"), USERS)
        db.import_nodes("user", {"id": users, "age": users % 50, "emb": emb, "kind": kinds})
        db.import_nodes(
            "item", {"id": items, "price": rng.random(ITEMS), "emb": rng.random((ITEMS, 2))}
        )
        db.import_edges("buy", edges(300, items, "rating") | {"note": rng.choice(list("ab"), 300)})
        db.import_edges("knows", edges(200, users[:-5], "w"))
        parts = {
            "user-0.csv": "V('user').where(id < 99).values(id, age, emb, kind)",
            "user-1.parquet": "V('user').where(id >= 99).values(id, age, emb, kind)",
            "item-0.parquet": "item",
            "buy-0.parquet": "E('buy').where(edge_id < 120).values(src, dst, rating, at, note)",
            "buy-1.csv": "E('buy').where(edge_id >= 120).values(src, dst, rating, at, note)",
            "knows-0.csv": "E('knows').values(src, dst, w, at)",
        }
        for name, rows in parts.items():
            db.execute(f"EXPORT {rows} TO '{folder / name}'")
    (folder / "seen-0.txt").write_text("1 5\n8 6\n8 5\n")
    nodes, edges = (
        {name: f"{folder}/{name}-*" for name in names}
        for names in (["user", "item"], ["buy", "knows", "seen"])
    )
    return {"nodes": nodes, "edges": edges, "options": {"seen": {"on_missing": "create"}}}


@pytest.fixture(scope="session")
def whole(sources, tmp_path_factory):
    with hy.open(tmp_path_factory.mktemp("whole")) as db:
        db.execute(SCHEMA)
        for name, files in sources["nodes"].items():
            db.import_nodes(name, files)
        for name, files in sources["edges"].items():
            db.import_edges(name, files, **sources["options"].get(name, {}))
        return db.snapshot()


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shards")


@pytest.fixture(scope="session")
def graph(sources, folder):
    with hopyard.ray.load(folder, SCHEMA, shards=3, **sources) as loaded:
        yield loaded


@pytest.fixture
def sharded(graph):
    return graph.snapshot()
