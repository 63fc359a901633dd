import json

import pytest

HOSTILE = "\x1b]0;x\x07\x9b2J\x7f\u202e\r"


def show(terminal, statement):
    terminal.enter("timing off")
    terminal.enter("format table")
    return terminal.enter(statement).splitlines()


def test_a_table_fits_the_terminal_as_it_is_now(shell):
    terminal = shell("--param", "text=" + "東" * 30)
    statement = "V('user', 7).values(text = $text, age, city);"
    assert show(terminal, statement)[2] == "東" * 30 + "   31  Oslo"
    terminal.resize(24)
    assert show(terminal, statement) == [
        "text                 age",
        "-------------------  ---",
        "東東東東東東東東東…   31",
        "(1 row; no room for 1 …)",
    ]


def test_sampled_hops_are_a_tree_on_a_terminal_only(hopyard, shell, shop):
    chain = "V('user', [8, 10]).outV('buy').sample(3).inV('buy').sample(3)"
    terminal = shell()
    tree = [
        "user 8",
        "├─ buy → item a1",
        "│  ├─ ~buy → user 8",
        "│  └─ ~buy → user 7",
        "└─ buy → item b1",
        "   ├─ ~buy → user 8",
        "   └─ ~buy → user 9",
        "user 10",
    ]
    assert show(terminal, chain + ";") == [*tree, "(2 seeds, 6 drawn)"]
    assert show(terminal, chain + ".values(id);")[-1] == "(4 rows)"
    terminal.enter("rows 3")
    assert show(terminal, chain + ";") == [*tree[:3], "(2 seeds, 6 drawn; 3 of 8 lines shown)"]
    assert hopyard("query", shop, chain).stdout.endswith("(4 rows)\n")


@pytest.mark.parametrize("form", ["table", "csv", "json", "dot"])
def test_stored_text_and_names_send_the_terminal_no_escapes(hopyard, shell, tmp_path, form):
    database = tmp_path / "hostile.hy"
    # A name cannot hold an ASCII control character.
    name = "`\x9b2J\u202e`"
    create = f"""CREATE NODE {name} (id STRING, {name} STRING); CREATE EDGE e FROM {name} TO {name};
        CREATE NODE n (id INT); CREATE EDGE f FROM n TO {name};
        INSERT f {{src: 1, dst: $text}} (on_missing = 'create')"""
    hopyard("query", database, create, "--param", f"text={json.dumps(HOSTILE)}")
    terminal = shell("--format", form, database=database)
    printed = "".join(
        terminal.enter(statement)
        for statement in [
            "V('n').outV('f').sample(1);",
            "V('n').outV('f').values();",
            "V('n').subgraph('f', [1]);",
            "V('n').outV('f').values(unknown);",
            "SHOW SCHEMA; SHOW STATS;",
        ]
    )
    printed += "".join(terminal.choices("V('n').outV('f').values("))
    assert "]0;x" in printed
    assert not set(HOSTILE) & set(printed.replace("\r\n", "")) - set("]0;x2J")
