"""Who may connect, what they may do, and how much they may take."""

import os
import shutil
import socket as sockets
import stat
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import processes
import pytest

import hopyard as hy

TOKEN = "sixteen or more bytes"


def counter(server, name):
    return sum(value for own, _, _, value in server.stats() if own == name)


def wait_until(holds):
    for _ in range(3000):
        if holds():
            return
        time.sleep(0.01)
    pytest.fail("it never came to hold")


def count_users(client):
    return client.execute("V('user').count()").rows()[0][0]


def test_only_its_owner_can_open_the_socket_which_goes_with_the_server(db, socket):
    path = socket.removeprefix("unix:")
    mask = os.umask(0)
    with hy.serve(db, socket):
        os.umask(mask)
        assert stat.S_IMODE(os.stat(path).st_mode) == 0o600
        with pytest.raises(hy.ConnectionFailed, match="in use"):
            hy.serve(db, socket)
        hy.connect(socket)
    assert not os.path.exists(path)
    with pytest.raises(hy.ConnectionFailed, match="cannot connect"):
        hy.connect(socket)


def test_a_server_runs_for_as_long_as_its_database_is_kept(db, shop, socket):
    hy.serve(db, socket)
    assert count_users(hy.connect(socket)) == 4


def test_a_stale_socket_is_replaced_but_no_other_file(db, socket, tmp_path):
    with sockets.socket(sockets.AF_UNIX) as stale:
        stale.bind(socket.removeprefix("unix:"))
    hy.serve(db, socket).stop()
    (file := tmp_path / "notes").write_text("kept")
    with pytest.raises(hy.Error):
        hy.serve(db, f"unix:{file}")
    assert file.read_text() == "kept"


@pytest.mark.parametrize(
    ("address", "options", "message"),
    [
        ("tcp:127.0.0.1:0", {}, "needs a token"),
        ("tcp:127.0.0.1:0", {"token": "short"}, "16 bytes"),
        ("tcp:0.0.0.0:0", {"token": TOKEN}, "needs TLS"),
        ("tls:127.0.0.1:0", {"token": TOKEN}, "certificate and its key"),
        ("tcp:127.0.0.1", {"token": TOKEN}, "is not unix:PATH"),
        ("unix:\0abstract", {}, "is not unix:PATH"),
        ("shop.sock", {}, "is not unix:PATH"),
    ],
)
def test_an_unsafe_or_malformed_address_is_refused(db, address, options, message):
    with pytest.raises(hy.ArgumentError, match=message):
        hy.serve(db, address, **options)


def test_tcp_takes_only_the_token(db, shop):
    with hy.serve(db, "tcp:127.0.0.1:0", token=TOKEN) as server:
        for token in [None, "", TOKEN[:-1], TOKEN * 2]:
            with pytest.raises(hy.ConnectionFailed, match="the token is"):
                hy.connect(server.address, token=token)
        assert count_users(hy.connect(server.address, token=TOKEN)) == 4


def test_tls_needs_the_right_certificate_and_name(db, shop, tmp_path):
    def certify(name):
        files = {"certificate": tmp_path / f"{name}.pem", "key": tmp_path / f"{name}.key"}
        flags = "req -x509 -newkey ed25519 -nodes -subj /CN=a -addext subjectAltName=DNS:localhost"
        command = [shutil.which("openssl"), *flags.split(), "-out", files["certificate"]]
        subprocess.run([*command, "-keyout", files["key"]], check=True, capture_output=True)
        return files

    own, other = certify("own"), certify("other")
    with hy.serve(db, "tls:localhost:0", token=TOKEN, **own) as server:
        client = hy.connect(server.address, token=TOKEN, ca=own["certificate"])
        assert len(client.snapshot().get_nodes("user", np.ones(1 << 18, int))["emb"]) == 1 << 18
        with pytest.raises(hy.ConnectionFailed, match="certificate"):
            hy.connect(server.address, token=TOKEN, ca=other["certificate"])
        with pytest.raises(hy.ConnectionFailed):
            hy.connect(server.address.replace("localhost", "127.0.0.1"), ca=own["certificate"])
        with pytest.raises(hy.ConnectionFailed):
            hy.connect(server.address.replace("tls", "tcp"), token=TOKEN)


def test_no_client_makes_the_server_touch_a_path(shop, client, tmp_path):
    source, target = tmp_path / "users.csv", tmp_path / "out.csv"
    source.write_text("id\n77\n")
    tx = client.transaction()
    graph = client.snapshot()
    runners = [client.execute, tx.execute, graph.query, tx.snapshot().query, graph.view().query]
    statements = [f"EXPORT user TO '{target}'", f"IMPORT NODES user FROM '{source}'"]
    attempts = [lambda run=run, text=text: run(text) for run in runners for text in statements]
    attempts += [
        lambda: client.execute(f"BEGIN; {statements[0]}; COMMIT"),
        lambda: client.import_nodes("user", source),
        lambda: tx.upsert_nodes("user", source),
        lambda: client.backup(target),
    ]
    for attempt in attempts:
        with pytest.raises(hy.StateError):
            attempt()
    assert not target.exists()
    assert count_users(client) == 4


def test_a_read_only_server_refuses_every_write(db, shop, socket):
    with hy.serve(db, socket, read_only=True):
        client = hy.connect(socket)
        texts = ["UPSERT user {id: 9}", "DELETE V('user')", "DROP EDGE knows", "BEGIN"]
        for attempt in [
            *(lambda text=text: client.execute(text) for text in texts),
            lambda: client.import_nodes("user", {"id": [9]}),
            client.transaction,
        ]:
            with pytest.raises(hy.StateError, match="read-only"):
                attempt()
        db.execute("UPSERT user {id: 9}")
        assert count_users(client) == 5


def test_each_limit_fails_only_the_call_that_passes_it(db, shop, socket, endless):
    limits = {"max_connections": 1, "max_result_size": 1 << 20}
    with (
        hy.serve(db, socket, max_query_time=0.1),
        pytest.raises(hy.Interrupted, match=r"limit of 0\.1"),
    ):
        hy.connect(socket).execute(endless, timeout=1000)
    with hy.serve(db, socket, **limits) as server:
        client = hy.connect(socket)
        with pytest.raises(hy.ConnectionFailed, match="limit of 1 connections"):
            hy.connect(socket)

        for fanout in (40_000, 1 << 40):  # All the arrays together, and one alone.
            with pytest.raises(hy.LimitError, match="1048576"):
                client.snapshot().sample_layers([1], "buy", [fanout])
        with pytest.raises(hy.LimitError, match="2097152"):
            client.import_nodes("user", {"id": np.arange(1 << 20)})
        graph = client.snapshot()
        with pytest.raises(hy.LimitError, match="let go of some"):
            _ = [graph.view() for _ in range(100)]
        assert count_users(client) == 4
        del client, graph
        wait_until(lambda: counter(server, "connections") == 0)
        hy.connect(socket)


@pytest.mark.parametrize(
    ("text", "params"),
    [
        ("UPSERT user {id: 10, city: $city}", {"city": "x" * (1 << 16)}),
        ("DELETE V('user', $ids)", {"ids": np.ones(1 << 17, int)}),
        ("DELETE E('knows');" * 100, {}),
        ("UPSERT user {id: 10, city: $city}", {"city": "x" * (1 << 19)}),
        ("UPSERT user {id: 10} --" + "x" * (1 << 19), {}),
    ],
    ids=["rows", "upload", "found rows", "message", "text"],
)
def test_a_transaction_with_a_write_past_a_limit_commits_nothing(text, params, db, shop, socket):
    with hy.serve(db, socket, max_result_size=1 << 16, max_message_size=1 << 18):
        client = hy.connect(socket)
        client.execute("BEGIN; UPSERT user {id: 9}")
        with pytest.raises(hy.LimitError):
            client.execute(text, params)
        with pytest.raises(hy.StateError, match="nothing is committed"):
            client.execute("COMMIT")
        assert count_users(client) == 4


def test_batches_that_are_prepared_ahead_keep_to_the_time_limit(db, shop, socket, endless):
    with hy.serve(db, socket, max_query_time=0.05):
        query = (
            hy.connect(socket)
            .snapshot()
            .prepare(endless.replace(")", ").batch(4)", 1).removesuffix(".limit(1)") + ".count()")
        )
        batches = query.batches()

        def is_idle():
            before = time.process_time()
            time.sleep(0.1)
            return time.process_time() - before < 0.02

        wait_until(is_idle)
        with pytest.raises(hy.Interrupted, match="time limit"):
            next(batches)


def test_a_statement_that_waits_for_another_keeps_its_time_limit(shop, server, client, endless):
    cancel = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(hy.connect(server.address).execute, f"DELETE {endless}", cancel=cancel)

        def times_out():
            try:
                client.execute("UPDATE V('user', 1) SET age = 30", timeout=0.05)
            except hy.Interrupted:
                return True

        wait_until(times_out)
        cancel.set()
    assert isinstance(slow.exception(), hy.Interrupted)


def test_a_client_that_vanishes_leaves_nothing_behind(shop, server, client, endless):
    program = f"""
        db = hy.connect(path)
        graph, tx = db.snapshot(), db.transaction()
        tx.upsert_nodes("user", {{"id": [8]}})
        db.execute("BEGIN; UPSERT user {{id: 9}}")
        print(flush=True)
        graph.query({endless!r})
    """
    with processes.start(server.address, program) as process:
        process.stdout.readline()
        assert counter(server, "held_objects") > 2048
        assert count_users(client) == 4
        time.sleep(0.1)
        process.kill()
    wait_until(lambda: counter(server, "connections") == 1)
    assert counter(server, "held_objects") == counter(server, "held_bytes") == 0
    assert count_users(client) == 4


def test_silent_clients_keep_no_one_out(shop, server, socket):
    silent = [sockets.socket(sockets.AF_UNIX) for _ in range(150)]
    for own in silent:
        own.connect(socket.removeprefix("unix:"))
        own.sendall(b"\0\0\0")
    assert count_users(hy.connect(socket)) == 4
    for own in silent:
        own.close()


def test_stopping_lets_a_call_finish_and_then_ends_those_that_run_on(db, shop, socket, endless):
    server = hy.serve(db, socket, drain_time=1.5)
    brief, long, idle = (hy.connect(socket) for _ in range(3))
    with ThreadPoolExecutor(2) as pool:
        answers = [
            pool.submit(brief.execute, endless, timeout=0.6),
            pool.submit(long.execute, endless),
        ]
        wait_until(lambda: counter(server, "held_objects") == 2048)
        server.stop()
    assert "time limit" in str(answers[0].exception())
    assert isinstance(answers[1].exception(), hy.ConnectionFailed)
    with pytest.raises(hy.ConnectionFailed):
        count_users(idle)


def test_statistics_count_calls_failures_and_times(shop, server, client):
    count_users(client)
    with pytest.raises(hy.QueryError):
        client.execute("?")
    rows = [row for row in hy.server_stats(server.address) if row[1] == "execute"]
    values = {name: value for name, _, _, value in rows}
    assert (values["calls"], values["failures"], values["calls_within"]) == (2, 1, 2)
    bounds = [le for name, _, le, _ in rows if name == "calls_within"]
    assert bounds == sorted(bounds)
    assert 0 < values["seconds"] <= 2 * bounds[-1]
