"""Random queries give the rows that SQLite gives, in the order that the language promises.

HOPYARD_SQL_QUERIES sets how many each graph gets, and HOPYARD_SQL_SEED the first one's seed.
"""

import math
import os
import re
import sqlite3
from contextlib import closing
from itertools import zip_longest

import numpy as np
import pytest
from sql_graphs import GRAPHS, load_hopyard, load_sqlite
from sql_questions import Question

import hopyard as hy

QUERIES = int(os.environ.get("HOPYARD_SQL_QUERIES", 400))
FIRST_SEED = int(os.environ.get("HOPYARD_SQL_SEED", 0))


@pytest.fixture
def ask(db, public_data, graph):
    """Loads the graph into `db`, and makes the question of a seed."""
    types = {type.name: type for type in GRAPHS[graph](public_data / graph)}
    load_hopyard(db, types)
    with closing(sqlite3.connect(":memory:")) as sql:
        sql.execute("PRAGMA temp_store = MEMORY")
        load_sqlite(sql, types)
        yield lambda seed: Question(seed, types, sql)


def same(ours, theirs, type):
    if ours is None or theirs is None:
        return ours is theirs
    if type == "TIMESTAMP":
        return ours == np.datetime64(theirs, "ms")
    if type == "ROUGH":
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-6)
    return ours == theirs


def difference(g, question, expected):
    """How Hopyard's answer differs from the expected rows, if it does."""
    try:
        rows = g.query(question.text, question.script.parameters).rows()
    except hy.Error as error:
        return str(error)
    types = [column.type for column in question.columns]
    for number, (ours, theirs) in enumerate(zip_longest(rows, expected, fillvalue=())):
        if ours != theirs and (len(ours) != len(theirs) or not all(map(same, ours, theirs, types))):
            return (
                f"row {number} is {ours} of {len(rows)}, but {theirs} of {len(expected)} in SQLite"
            )
    return None


def describe(question):
    text = ";\n".join([question.text, *question.script.statements])
    used = dict.fromkeys(re.findall(r"\$(p\d+)", text))
    return f"{text}\n{ {name: question.script.parameters[name] for name in used} }"


@pytest.mark.parametrize("graph", GRAPHS)
def test_random_queries_agree(db, ask):
    snapshots, answered = [db.snapshot(device) for device in ("cpu", "emulated")], 0
    for seed in range(FIRST_SEED, FIRST_SEED + QUERIES):
        question = ask(seed)
        expected = question.script.rows()
        for g in snapshots:
            if found := difference(g, question, expected):
                pytest.fail(f"seed {seed} on {g.device}: {found}\n{describe(question)}", False)
        answered += any(map(any, expected))
    assert answered >= int(0.8 * QUERIES), "too many answers are empty, null or zero"


@pytest.mark.parametrize("graph", ["air-routes"])
def test_a_few_missing_edges_are_noticed(db, ask):
    whole = db.snapshot()
    lacking = whole.view(exclude=whole.get_edges("route", np.arange(0, 50_000, 500)))
    questions = map(ask, range(200))
    differences = (difference(lacking, question, question.script.rows()) for question in questions)
    assert any(found and found.startswith("row ") for found in differences)
