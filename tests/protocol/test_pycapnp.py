"""A client that knows only the published schema."""

import asyncio
from pathlib import Path

import numpy as np
import pytest

import hopyard as hy

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = """
    CREATE NODE user (id INT, age INT); CREATE NODE item (id INT, emb FLOAT[2]);
    CREATE EDGE buy FROM user TO item;
    UPSERT user {id: 7, age: 31};
    UPSERT item {id: 1, emb: [1, 10]}; UPSERT item {id: 2, emb: [3, 20]};
    INSERT buy {src: 7, dst: 1}; INSERT buy {src: 7, dst: 2}
"""


async def log_in(capnp, path):
    schema = capnp.load(str(ROOT / "include/hopyard/hopyard.capnp"))
    stream = await capnp.AsyncIoStream.create_unix_connection(path)
    service = capnp.TwoPartyClient(stream).bootstrap().cast_as(schema.Service)
    database = service.login().database
    await database.execute(SCRIPT)
    return database


async def ask(capnp, path):
    database = await log_in(capnp, path)
    graph = database.snapshot().version.snapshot
    seeds = {"type": "user", "ids": {"values": {"data": np.int64([7]).tobytes()}}}

    nodes = (await graph.getNodes(seeds)).nodes
    assert nodes.columns[0].name == "age"
    assert np.frombuffer(nodes.columns[0].column.values.data, np.int64).tolist() == [31]

    mean = await graph.aggregate(seeds, ["buy"], [10], "emb", "mean")
    assert (mean.dim, np.frombuffer(mean.values.data, np.float32).tolist()) == (2, [2, 15])

    with pytest.raises(capnp.KjException, match="schema: no node type"):
        await graph.getNodes({"type": "usr"})
    with pytest.raises(capnp.KjException, match="only the program that opened"):
        await graph.query("EXPORT user TO 'users.csv'")


async def hoard(capnp, path):
    database = await log_in(capnp, path)
    text = "V('user').outV('buy').sample(100000).by('random').alias('i')"
    kept = []
    with pytest.raises(capnp.KjException, match="too many calls are unfinished"):  # noqa: PT012
        while len(kept) < 100:
            kept.append(await database.execute(text))


@pytest.mark.parametrize("talk", [ask, hoard])
def test_a_client_made_from_the_schema(talk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with hy.open("a.hy") as db, hy.serve(db, "unix:a.sock", max_result_size=1 << 24):
        import capnp  # Second, so that it would meet any symbols of Hopyard's copy.

        asyncio.run(capnp.run(talk(capnp, "a.sock")))
