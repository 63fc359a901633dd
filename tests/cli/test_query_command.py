import csv
import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

AWKWARD = ['a,"b"', "two\r\nlines", "\x1b[31mred", "東京 \\", "nan"]


def test_version(hopyard):
    assert re.fullmatch(r"hopyard \d+\.\d+\.\d+\n", hopyard("--version").stdout)


def test_rows_go_to_stdout_and_messages_to_stderr(hopyard, shop):
    done = hopyard("query", shop, "CREATE NODE t (id INT); V('user', [7, 9]).values(age, city)")
    assert done.stdout == " age  city\n----  ----\n  31  Oslo\nnull  Oslo\n(2 rows)\n"
    assert done.stderr == 'created node type "t"\n'


def test_a_query_runs_on_the_device_that_is_named(hopyard, shop):
    query = ("query", shop, "V('user', [7, 9]).values(age)")
    assert hopyard(*query, "--device", "emulated").stdout == hopyard(*query).stdout
    assert "not available" in hopyard(*query, "--device", "cuda:4096", status=1).stderr


def test_a_failure_shows_its_place(hopyard, shop):
    done = hopyard("query", shop, "V('usr')", status=1)
    assert done.stdout == ""
    assert done.stderr.endswith("did you mean \"user\"?\nat line 1, column 3:\n  V('usr')\n    ^\n")


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["SHOW SCHEMA", "--file", "create.hql"],
        ["SHOW SCHEMA", "--format", "xml"],
        ["SHOW SCHEMA", "--timeout", "0"],
        ["SHOW SCHEMA", "--seed", "-1"],
        ["SHOW SCHEMA", "--param", "x"],
        ["SHOW SCHEMA", "--param", 'x=[1, "a"]'],
        ["SHOW SCHEMA", "--param", "x=99999999999999999999"],
        ["SHOW SCHEMA", "--unknown"],
    ],
)
def test_wrong_usage(hopyard, tmp_path, flags):
    assert "--help" in hopyard("query", tmp_path / "new.hy", *flags, status=2).stderr


@pytest.mark.parametrize(
    "arguments", [["SHOW SCHEMA"], ["CREATE NODE t (id INT"], ["--file", "absent"], ["--file", "."]]
)
def test_only_a_write_creates_a_database(hopyard, tmp_path, arguments):
    hopyard("query", tmp_path / "typo.hy", *arguments, status=1)
    assert not (tmp_path / "typo.hy").exists()


@pytest.mark.parametrize(
    ("given", "value"),
    [
        ("9007199254740993", 2**53 + 1),
        ("0.1", 0.1),
        ("007", "007"),
        ('"7"', "7"),
        ("a=b", "a=b"),
        ("", ""),
        ("true", True),
        ("null", None),
    ],
)
def test_a_parameter_is_json_or_else_text(hopyard, shop, given, value):
    text = "V('user', 7).values(x = $x)"
    done = hopyard("query", shop, text, "--param", f"x={given}", "--format", "json")
    assert json.loads(done.stdout) == [{"x": value}]


def test_list_parameters(hopyard, shop):
    text = "V('user', $ids).outV('buy').where(id in $items and price in $prices)"
    flags = ["ids=[8, null]", 'items=["a1", "a2"]', "prices=[0.1, 30]"]
    done = hopyard("query", shop, text, "--format=csv", *(f"--param={flag}" for flag in flags))
    assert done.stdout == "id\na1\n"


def test_a_seed_replays_in_a_new_process(hopyard, shop):
    def draw(seed):
        text = "V('user', 7).outV('buy').sample(64).by('random')"
        return hopyard("query", shop, "--file", "-", "--seed", seed, stdin=text).stdout

    assert draw(5) == draw(5) != draw(6)


def test_stored_text_breaks_no_format(hopyard, tmp_path):
    rows = [(2**53 + i, text) for i, text in enumerate(AWKWARD * 20)]
    with open(tmp_path / "t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *rows])
    database = tmp_path / "t.hy"
    create = "CREATE NODE t (id INT, text STRING); IMPORT NODES t FROM $path"
    hopyard("query", database, create, "--param", f"path={tmp_path / 't.csv'}")

    def printed(form):
        return hopyard("query", database, "V('t').values()", "--format", form).stdout

    assert [(row["id"], row["text"]) for row in json.loads(printed("json"))] == rows
    cells = list(csv.reader(io.StringIO(printed("csv"), newline="")))
    assert [(int(key), text) for key, text in cells[1:]] == rows
    assert "\x1b" not in printed("table")
    assert len(printed("table").splitlines()) == len(rows) + 3


def test_nulls_vectors_and_times(hopyard, shop):
    text = "V('user', 9).alias('u').outV('buy').values(u.age, emb, edge.at, x = price * -1e308)"
    done = hopyard("query", shop, text, "--format", "json")
    assert json.loads(done.stdout) == [
        {"u.age": None, "emb": [-5, -6], "edge.at": "2026-02-01 00:00:00", "x": None}
    ]
    text = "V('user', 9).values(age, empty = $x, emb)"
    done = hopyard("query", shop, text, "--format", "csv", "--param", "x=")
    assert done.stdout == 'age,empty,emb\n,"","[2, 2]"\n'


def test_dot_draws_a_subgraph_and_nothing_else(hopyard, shop):
    text = "UPSERT user {id: 11}; V('item', 'a1').subgraph('~buy', [5])"
    assert hopyard("query", shop, text, "--format=dot").stdout.count('[label="buy"]') == 2
    assert "only a subgraph" in hopyard("query", shop, "V('item')", "--format=dot", status=1).stderr


def test_rows_that_cannot_be_written_are_a_failure(shop):
    with open("/dev/full", "w") as full:
        command = ["hopyard", "query", shop, "SHOW SCHEMA"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "cannot write" in done.stderr) == (1, True)


def test_the_manual_s_examples_run(hopyard, shop_files, tmp_path):
    manual = Path(__file__).resolve().parents[2] / "docs" / "query-language.md"
    examples = re.findall(r"```hopyard\n(.*?)```", manual.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    folder = shutil.copytree(shop_files, tmp_path / "shop")  # An example writes a file.
    for example in examples:
        assert "row" in hopyard("query", "shop.hy", example, cwd=folder).stdout
