"""Completion and help."""

import re
import shutil

import pytest


@pytest.fixture
def topics(hopyard, tmp_path):
    index = hopyard("shell", tmp_path / "none.hy", stdin="help").stdout.partition("\n\n")[2]
    return [word for line in index.splitlines() for word in line[12:].split()]


def test_tab_completes_a_type_a_step_and_a_column_across_lines(shell):
    terminal = shell()
    terminal.complete("V('us", seen="er")
    terminal.enter("').where(city != '東京')", prompt="...> ")
    terminal.complete(".VAL", seen="ues(")
    terminal.complete("chu", seen="rned")
    assert "churned\r\n0\r\n1\r\n0\r\n" in terminal.enter(");")


def test_tab_gives_the_common_start_and_then_the_choices(hopyard, shell, shop):
    hopyard("query", shop, "CREATE NODE t (id INT, `東京` INT, `東亰` INT)")
    terminal = shell()
    terminal.complete("V('user').ou", seen="t")
    assert terminal.choices("") == ["outE(", "outNeg(", "outV("]
    # The two names differ in the last byte of a character.
    assert len(terminal.choices("V('t').values(`東")) == 2


def test_tab_works_without_a_database_and_for_commands(shell, tmp_path):
    terminal = shell(database=tmp_path / "none.hy")
    assert {"CREATE", "V(", "help", "timing"} <= set(terminal.choices(""))
    assert terminal.choices("format ") == ["csv", "dot", "json", "table"]
    terminal.complete("help embed", seen="dingAgg")
    assert "embeddingAgg(attr, func)" in terminal.enter("")
    assert not (tmp_path / "none.hy").exists()


def test_a_pasted_tab_is_text(shell):
    assert '"a\\tb"' in shell("--format=json").enter("V('user', 7).values(x\t= 'a\tb');")


def test_all_that_tab_offers_has_help(shell, topics):
    terminal = shell()
    assert set(word.rstrip("(") for word in terminal.choices("")) <= set(topics)
    starts = [
        "V('user').",
        "E('buy').",
        "V('user').outV('buy').",
        "V('user').outNeg('buy').sample(1).",
        "V('user').groupBy(age).",
        "V('user').where(",
        "V('user').agg(n = ",
    ]
    calls = {word[:-1] for start in starts for word in terminal.choices(start) if word[-1] == "("}
    assert {"outV", "src", "sample", "like", "agg", "cosine", "mean"} <= calls <= set(topics)


def test_every_example_runs(hopyard, shop, shop_files, tmp_path, topics):
    pages = hopyard("shell", shop, stdin="".join(f"help {topic}\n" for topic in topics))
    assert max(map(len, pages.stdout.splitlines())) <= 80
    examples = set(re.findall(r"(?:^    .*\n)+", pages.stdout, re.MULTILINE))
    assert len(examples) > 40
    for number, example in enumerate(examples):
        folder = shutil.copytree(shop_files, tmp_path / str(number))
        hopyard("shell", shutil.copytree(shop, folder / "shop.hy"), stdin=example, cwd=folder)


def test_an_unknown_topic_names_those_like_it(hopyard, shop):
    assert (
        "try outV, outE, outNeg, timeout"
        in hopyard("shell", shop, stdin="help OUT", status=1).stderr
    )
