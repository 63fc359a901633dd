"""A served database does what the embedded one does."""

import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from described import described, outcome
from shop_calls import CALLS, PATH

import hopyard as hy


def calls(server):
    return sum(value for name, _, _, value in server.stats() if name == "calls")


@pytest.mark.parametrize("attributes", [None, [], ["emb", "buy.at"]])
@pytest.mark.parametrize("name", CALLS)
def test_each_call_gives_what_it_gives_embedded(name, attributes, shop, client):
    found = outcome(CALLS[name], client.snapshot(attributes=attributes))
    assert found == outcome(CALLS[name], shop)


def test_a_sample_comes_with_its_attributes_in_one_call(shop, server, client):
    def calls_for(graph):
        before = calls(server)
        nodes = graph.sample_subgraph([1], PATH, [2, 2]).nodes
        assert nodes["user"]["emb"][0].tolist() == [1, 2]
        assert nodes["user"]["city"][0] == "Oslo"
        return calls(server) - before

    assert calls_for(client.snapshot()) == 1
    assert calls_for(client.snapshot(attributes=["user.emb"])) == 2
    assert calls_for(hy.connect(server.address, attributes=[]).snapshot()) == 3


def test_values_pass_between_a_served_and_an_embedded_snapshot(shop, client):
    served = client.snapshot()
    for graph, other in [(shop, served), (served, shop)]:
        seeds, hidden = other.get_nodes("user", [1]), other.get_edges("~buy", [0, 1])
        assert graph.sample_layers(seeds, "buy", [-1], exclude=hidden).layer_nodes(1).ids == ["c"]


def test_a_snapshot_keeps_its_version_and_outlives_its_database(shop, db, client):
    before = client.snapshot(attributes=[])
    users = before.get_nodes("user", [1])
    client.execute("DELETE V('user', 1)")
    tx = client.transaction()
    client.close()
    db.compact()
    assert (users["age"][0], before.degrees([1], "buy")[0]) == (30, 3)
    for call in (client.snapshot, tx.commit):
        with pytest.raises(hy.StateError, match="closed"):
            call()
    with pytest.raises(hy.StateError, match="connect in the other process"):
        pickle.dumps(before)


def test_transactions_and_imports_write_what_they_write_embedded(tmp_path, client):
    def write(db):
        table = pa.table(
            {"id": ["x", "y"], "v": [[1.0, 2.0], None], "n": pa.array([1, None], "u1")}
        )
        reports = [
            db.import_nodes("a", table),
            db.import_nodes("a", {"id": ["z", None]}, on_error="skip"),
        ]
        reports.append(
            db.import_edges(
                "e", {"s": ["x"], "dst": ["y"], "w": [0.5]}, columns={"src": "s"}, weight="w"
            )
        )
        with db.transaction() as tx:
            tx.add_column("a", "kind", "STRING")
            tx.set_role("a", "kind", "LABEL")
            tx.drop_column("a", "n")
            tx.upsert_nodes("a", pa.table({"id": ["x"], "kind": ["k"], "other": [1]}))
            tx.add_edges(
                "e", {"src": ["y", "q"], "dst": ["x", "x"], "w": [1, 2]}, on_missing="skip"
            )
            tx.update_edges("e", {"edge_id": [0], "w": [7]})
            tx.delete_nodes("a", ["z"])
            tx.execute("INSERT e {src: 'x', dst: 'x', w: $w}", {"w": 3})
            assert tx.snapshot().num_edges("e") == 1
        with db.transaction() as dropped:
            dropped.delete_edges("e", [0])
            dropped.rollback()
        g = db.snapshot()
        return described(
            [reports, tx.version, tx.edge_ids, g.schema, g.get_nodes("a"), g.get_edges("e")]
        )

    with hy.open(tmp_path / "embedded.hy") as embedded:
        assert write(client) == write(embedded)


def test_a_begin_holds_for_its_own_thread(shop, db, client):
    client.execute("BEGIN; UPSERT user {id: 10}")
    with ThreadPoolExecutor(1) as pool:
        assert not pool.submit(lambda: client.in_transaction).result()
        pool.submit(client.execute, "UPSERT user {id: 11}").result()
    assert client.in_transaction
    client.execute("ROLLBACK")
    assert db.snapshot().get_nodes("user").ids.tolist() == [1, 2, 3, 4, 11]


def test_threads_share_a_connection(shop, client):
    def ask(seed):
        return described(client.snapshot().sample_layers([1, 2], PATH, [2, 2], seed=seed))

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(ask, range(100)))
    assert found == [
        described(shop.sample_layers([1, 2], PATH, [2, 2], seed=s)) for s in range(100)
    ]


def test_arrays_larger_than_a_message_travel_in_chunks(db, socket):
    vectors = np.random.default_rng(0).random((30_000, 100), np.float32)
    ids = np.array([f"n{i}" for i in range(len(vectors))], object)
    with hy.serve(db, socket, max_message_size=1 << 20) as server:
        client = hy.connect(socket)
        client.import_nodes("n", {"id": ids, "emb": vectors})
        assert np.array_equal(client.snapshot().get_nodes("n", ids[::-1])["emb"], vectors[::-1])
        counts = {method: value for name, method, _, value in server.stats() if name == "calls"}
        assert counts["upload"] > 12
        assert counts["read"] == 3


def test_an_interrupt_stops_the_call_on_the_server_and_keeps_the_connection(shop, client, endless):
    cancel = threading.Event()
    threading.Timer(0.1, cancel.set).start()
    with pytest.raises(hy.Interrupted, match="cancelled"):
        client.execute(endless, cancel=cancel)
    with pytest.raises(hy.Interrupted, match=r"time limit of 0\.05 s"):
        client.execute(endless, timeout=0.05)
    assert client.execute("V('user').count()").rows() == [(4,)]


def test_a_forked_child_is_told_to_connect_again(shop, server, client):
    graph = client.snapshot()
    if (child := os.fork()) == 0:
        try:
            with pytest.raises(hy.StateError, match="before a fork"):
                graph.degrees([1], "buy")
            del graph
            client.close()
            server.stop()
            os._exit(int(hy.connect(server.address).snapshot().degrees([1], "buy")[0]))
        finally:
            os._exit(100)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
    assert graph.degrees([1], "buy").tolist() == [3]
