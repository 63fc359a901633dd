import json
import os
import pty
import re
import select
import signal
import subprocess

import numpy as np
import pytest

FOLLOWS = ["--edges", "follows=follows.txt", "--header", "false", "--delimiter", ";"]


@pytest.fixture
def rows(hopyard):
    return lambda path, text: json.loads(hopyard("query", path, text, "--format", "json").stdout)


def test_an_option_applies_to_the_file_before_it(hopyard, rows, shop):
    hopyard("query", shop, "CREATE EDGE follows FROM user TO user")
    follows = [*FOLLOWS, "--columns", "src=1,dst=0", "--on-missing", "skip"]
    done = hopyard("import", shop, *follows, "--edges", "knows=knows.csv", "--mode", "append")
    assert done.stdout == ""
    assert '"follows": 1 loaded, 1 skipped' in done.stderr
    assert "404" in done.stderr
    assert rows(shop, "V('user', 10).outV('follows')") == [{"id": 7}]
    assert rows(shop, "V('user', 7).outV('knows').count()") == [{"count": 2}]


def test_nodes_load_before_edges(hopyard, rows, shop, tmp_path):
    (tmp_path / "more.csv").write_text("id,age,city\n404,?,-\n")
    hopyard("query", shop, "CREATE EDGE follows FROM user TO user")
    nodes = ["--nodes", f"user={tmp_path / 'more.csv'}", "--nulls", "?", "--nulls", "-"]
    hopyard("import", shop, *FOLLOWS, *nodes)
    found = rows(shop, "V('user', 7).outV('follows').where(age is null).values(id, city)")
    assert found == [{"id": 404, "city": None}]


def test_decimal_settles_an_ambiguous_number(hopyard, rows, shop, tmp_path):
    (tmp_path / "prices.csv").write_text("id;price\nc1;1,250\n")
    flags = ["--nodes", f"item={tmp_path / 'prices.csv'}"]
    assert "option decimal" in hopyard("import", shop, *flags, status=1).stderr
    for mark, price in [(".", 1250), (",", 1.25)]:
        hopyard("import", shop, *flags, "--decimal", mark)
        assert rows(shop, "V('item', 'c1').values(price)") == [{"price": price}]


def test_a_rerun_never_doubles_edges(hopyard, rows, shop):
    assert "mode" in hopyard("import", shop, "--edges", "knows=knows.csv", status=1).stderr
    assert rows(shop, "V('user').outV('knows').count()") == [{"count": 4}]


def test_one_bad_file_stops_all_of_them(hopyard, rows, shop):
    before = rows(shop, "SHOW SCHEMA")
    flags = ["--nodes", "copy=users.csv", "--edges", "knows=knows.csv", "--mode", "append"]
    done = hopyard("import", shop, *flags, "--edges", "follows:user:user=follows.txt", status=1)
    assert ("follows.txt line" in done.stderr, done.stdout) == (True, "")
    assert rows(shop, "SHOW SCHEMA") == before


def test_files_of_one_type_declare_and_fill_it_together(hopyard, rows, tmp_path):
    np.save(tmp_path / "feat.npy", np.float32([[1, 2], [3, 4], [5, 6]]))
    np.save(tmp_path / "year.npy", [2020, 2021, 2022])
    np.save(tmp_path / "y.npy", [1, 0, 1])
    np.save(tmp_path / "edges.npy", [[0, 1, 1], [1, 2, 0]])
    nodes = ["--nodes", "n=feat.npy", "--nodes", "n=year.npy", "--nodes", "n=y.npy", "--label", "y"]
    done = hopyard("import", "g.hy", *["--edges", "e=edges.npy"] * 2, *nodes, cwd=tmp_path)
    assert done.stdout.splitlines() == [
        "CREATE NODE n (id INT, feat FLOAT[2], year INT, y INT LABEL);",
        "CREATE EDGE e FROM n TO n;",
    ]
    found = rows(tmp_path / "g.hy", "V('n', 0).outV('e').values(feat, year, y)")
    assert found == [{"feat": [3, 4], "year": 2021, "y": 0}] * 2
    hopyard("check", tmp_path / "g.hy")


def test_standard_input(hopyard, rows, tmp_path):
    flags = ["import", tmp_path / "g.hy", "--edges", "e=-", "--undirected"]
    assert "standard input line 2" in hopyard(*flags, stdin="1 2\n3\n4 5\n", status=1).stderr
    hopyard(*flags, stdin="1 2\n")
    assert rows(tmp_path / "g.hy", "V('node', 2).outV('e')") == [{"id": 1}]


def test_a_terminal_shows_progress_and_ctrl_c_leaves_nothing(tmp_path):
    def start(name):
        command = ["hopyard", "import", tmp_path / name, "--edges", "e=-"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=screen, stderr=screen)

    def read_to(text, seen=b""):
        while text not in seen:
            assert select.select([keyboard], [], [], 60)[0], seen
            seen += os.read(keyboard, 4096)
        return seen.decode()

    keyboard, screen = pty.openpty()
    with start("whole.hy") as process:
        process.stdin.write(b"1 2\n3 4\n")
        process.stdin.close()
        assert re.search(r"reading +\[#+\] 100% 2 rows, .*/s, 0:00 left", read_to(b"skipped"))
    with start("stopped.hy") as process:
        process.stdin.write(b"1 2\n")
        read_to(b"receiving")
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        read_to(b"cancelled")
    os.close(keyboard)
    os.close(screen)
    assert process.returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["whole.hy"]


def test_a_failed_import_creates_no_database(hopyard, tmp_path):
    hopyard("import", tmp_path / "typo.hy", "--nodes", "user=uesrs.csv", status=1)
    assert not (tmp_path / "typo.hy").exists()


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--nodes", "users.csv"],
        ["--edges", "knows:user=knows.csv"],
        ["--on-error", "skip", "--nodes", "user=users.csv"],
        ["--nodes", "user=users.csv", "--on-error", "ignore"],
        ["--nodes", "user=users.csv", "--decimal", ";"],
    ],
)
def test_wrong_usage(hopyard, tmp_path, flags):
    assert "--help" in hopyard("import", tmp_path / "new.hy", *flags, status=2).stderr
