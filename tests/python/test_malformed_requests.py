"""Replays a real client's messages with seeded damage, against a server in its own process."""

import os
import random
import re
import select
import socket as sockets
import struct
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from described import outcome
from shop_calls import CALLS

import hopyard as hy

SECONDS = float(os.environ.get("HOPYARD_MALFORMED_SECONDS", 0))
ODD_WORDS = [0, 1, 2, 7, 255, 1 << 16, 1 << 20, (1 << 31) - 1, 1 << 31, (1 << 32) - 1]


def write(db):
    with db.transaction() as tx:
        tx.add_column("user", "new", "FLOAT[2]")
        tx.upsert_nodes("user", {"id": [5], "city": ["Pisa"], "new": [[1, 2]], "vip": [True]})
        tx.add_edges("knows", {"src": [5], "dst": [1]}, on_missing="skip")
        tx.execute("DELETE V('user', $id)", {"id": 2})
        tx.rollback()
    db.execute("BEGIN; UPSERT user {id: $id}; ROLLBACK", {"id": 6})
    outcome(lambda: db.import_nodes("item", {"id": ["q"], "price": ["dear"]}, nulls=["-"]))


def connect(address):
    own = sockets.socket(sockets.AF_UNIX)
    own.connect(address.removeprefix("unix:"))
    return own


def record(address, talk):
    """What a client sends, in pieces, each with whether the server answered it."""
    pieces = []

    def relay():
        with listener.accept()[0] as client, connect(address) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(1 << 20)):
                    return
                if source is client:
                    pieces.append([data, False])
                else:
                    pieces[-1][1] = True
                (server if source is client else client).sendall(data)

    path = address.removeprefix("unix:") + "2"
    with sockets.create_server(path, family=sockets.AF_UNIX) as listener:
        thread = threading.Thread(target=relay)
        thread.start()
        talk(hy.connect(f"unix:{path}"))
        thread.join()
    os.unlink(path)
    return pieces


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data) - 3)
        match rng.randrange(8):
            case 0:
                return data[:at] + rng.randbytes(rng.randrange(200))
            case 1 | 2:
                struct.pack_into("<I", data, at & ~3, rng.choice(ODD_WORDS))
            case 3:
                data[at] = rng.randrange(256)
            case _:
                data[at] ^= 1 << rng.randrange(8)
    return data


def replay(address, pieces, rng):
    """Gives how many were damaged."""
    count = 0
    chosen = rng.randrange(len(pieces))
    with connect(address) as own, suppress(OSError):
        for position, (data, is_answered) in enumerate(pieces):
            is_damaged = position == chosen or (position > 2 and rng.random() < 0.3)
            count += is_damaged
            own.sendall(damaged(data, rng) if is_damaged else data)
            if is_answered and not (select.select([own], [], [], 0.005)[0] and own.recv(1 << 20)):
                break
    return count


@pytest.fixture
def process(db, shop, tmp_path, socket):
    db.close()
    limits = ["--max-query-time", "0.2", "--max-result-size", "1MB", "--max-message-size", "1MB"]
    command = ["hopyard", "serve", tmp_path / "test.hy", "--listen", socket, *limits]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as started:
        assert "serving" in started.stderr.readline()
        yield started
        started.terminate()
        assert (started.stderr.read(), started.wait()) == ("stopped\n", 0)


def megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) / 1024


def test_damaged_requests_leave_the_server_up_and_its_memory_flat(process, socket):
    talks = [lambda db, call=call: outcome(call, db.snapshot()) for call in CALLS.values()]
    talks = [record(socket, talk) for talk in [*talks, write, write, write]]
    rng = random.Random(0)
    sizes, count = [], 0
    for _ in range(6):
        end, replays = time.monotonic() + SECONDS / 6, 0
        while (replays := replays + 1) <= 300 or time.monotonic() < end:
            count += replay(socket, rng.choice(talks), rng)
        assert process.poll() is None
        sizes.append(megabytes(process))
    stats = hy.server_stats(socket).rows()
    failures = sum(value for name, _, _, value in stats if name == "failures")
    print(f"{count:,} damaged, {failures:,.0f} failed calls; MiB in each sixth: {np.round(sizes)}")
    assert failures > count / 50
    assert sizes[-1] < sizes[1] + 32
    assert hy.connect(socket).snapshot().degrees([1], "buy").tolist() == [3]


def test_a_client_that_never_reads_holds_little(process, socket):
    def ask(db):
        db.snapshot().sample_layers([1], "buy", [5000], replace=True)

    *opening, (request, _) = [own for own in record(socket, ask) if own[1]]
    with connect(socket) as own:
        for data, _ in opening:
            own.sendall(data)
            own.recv(1 << 20)
        before = megabytes(process)
        call = request[request.index(b"\0\0\0\0\1\0\1\0\2\0") - 8 :]
        own.settimeout(1)
        with pytest.raises(TimeoutError):  # noqa: PT012
            for question in range(10, 100_000):
                own.sendall(call[:32] + struct.pack("<I", question) + call[36:])
        assert megabytes(process) < before + 32
        assert hy.connect(socket).snapshot().num_nodes("user") == 4


def test_a_message_past_the_limit_ends_only_its_connection(process, socket):
    other = hy.connect(socket)
    login = record(socket, lambda db: None)[0][0]
    with connect(socket) as own:
        own.sendall(login)
        own.recv(1 << 20)
        own.sendall(struct.pack("<II", 0, (1 << 17) + 1))
        while own.recv(1 << 20):
            pass
    assert other.snapshot().num_nodes("user") == 4
