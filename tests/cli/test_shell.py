import re
import select
import signal

import pytest

UP = "\x1b[A"


def test_a_statement_runs_on_to_its_semicolon(shell):
    terminal = shell()
    terminal.enter("V('user').where(city != '東;京') -- not yet;", prompt="...> ")
    assert "count\r\n3\r\n" in terminal.enter(".count();")
    terminal.type("\x04")
    assert terminal.status() == 0


def test_an_error_keeps_the_shell(shell):
    terminal = shell()
    assert 'no node type "東京"' in terminal.enter("V('東京');")
    assert "a2" in terminal.enter("V('item');")
    terminal.type("exit\n")
    assert terminal.status() == 0


def test_editing_and_history_across_runs(shell):
    assert "count\r\n4" in shell().enter("('user').count();\x01V")
    assert "count\r\n4" in shell().enter(UP)


def test_an_interrupt_drops_what_was_typed(shell):
    terminal = shell()
    terminal.enter("V('nothing'", prompt="...> ")
    terminal.type("z")
    terminal.read_to("z")
    # One that arrives between two reads of the keyboard is lost, so it is repeated.
    while not select.select([terminal.keyboard], [], [], 0.1)[0]:
        terminal.process.send_signal(signal.SIGINT)
    terminal.read_to_prompt()
    assert "count\r\n3" in terminal.enter("V('item').count();")


def test_only_a_write_takes_the_lock(hopyard, shell, shop):
    terminal = shell()
    terminal.enter("SHOW SCHEMA;")
    hopyard("query", shop, "CREATE NODE outside (id INT)")
    assert "outside" in terminal.enter("SHOW SCHEMA;")
    assert "created" in terminal.enter("CREATE NODE inside (id INT);")
    assert "inside" in hopyard("query", shop, "SHOW SCHEMA").stdout
    hopyard("query", shop, "CREATE NODE refused (id INT)", status=1)


def test_read_only(hopyard, shop, tmp_path):
    done = hopyard("shell", shop, "--read-only", stdin="CREATE NODE t (id INT);", status=1)
    assert "read" in done.stderr
    hopyard("shell", tmp_path / "typo.hy", "--read-only", status=1)
    assert not (tmp_path / "typo.hy").exists()


def test_a_script_stops_at_its_first_error(hopyard, shop):
    script = "V('item')\n.count();\n\n-- next\nV('item',;\nCREATE NODE never (id INT);\n"
    done = hopyard("shell", shop, "--format", "csv", stdin=script, status=1)
    assert done.stdout == "count\n3\n"
    assert "from line 5" in done.stderr
    assert "never" not in hopyard("shell", shop, stdin="SHOW SCHEMA").stdout


def test_an_entry_of_several_lines_is_recalled_whole_after_a_restart(shell):
    terminal = shell()
    terminal.enter("V('user') -- 東京 \\", prompt="...> ")
    terminal.enter(".count();")
    terminal = shell()
    terminal.type(UP + "\n")
    assert "東京 \\" in terminal.read_to("count\r\n4\r\n")


def test_an_interrupt_stops_the_statement_and_keeps_the_transaction(shell, endless):
    terminal = shell()
    terminal.enter("BEGIN; UPSERT user {id: 11};", prompt="hopyard*> ")
    for _ in range(2):
        terminal.enter(f"V('item').count(); {endless}", prompt="took")
        terminal.process.send_signal(signal.SIGINT)
        assert "cancelled" in terminal.read_to("hopyard*> ")
    assert "count\r\n5" in terminal.enter("COMMIT; V('user').count();")


def test_an_interrupt_stops_the_printing(shell):
    terminal = shell()
    terminal.enter("V('user', 7).outV('buy').sample(1000000).by('random');", prompt="id\r\n")
    terminal.process.send_signal(signal.SIGINT)
    printed = terminal.read_to_prompt()
    assert "cancelled" in printed
    assert printed.count("\n") < 100_000


def test_a_time_limit_is_set_by_a_flag_or_a_command(hopyard, shell, shop, endless):
    assert "time limit" in hopyard("query", shop, endless, "--timeout", 0.05, status=1).stderr
    terminal = shell("--timeout", "1000")
    assert terminal.enter("timeout") == "timeout 1000\r\n"
    terminal.enter("timeout 0.05")
    assert "time limit" in terminal.enter(endless)
    terminal.enter("timeout off")
    assert terminal.enter("timeout") == "timeout off\r\n"


def test_each_statement_is_timed_until_that_is_turned_off(shell):
    terminal = shell()
    printed = terminal.enter("V('item').count(); CREATE NODE t (id INT);")
    assert re.fullmatch(r"count\s+3\s+took [\d.]+ m?s\s+created.*\s+took [\d.]+ m?s\s+", printed)
    terminal.enter(".Timing OFF;")
    assert terminal.enter("V('item').count();") == "count\r\n3\r\n"


def test_a_script_takes_commands_too(hopyard, shop):
    script = "rows 1\nV('item');\nformat json\nV('item').count();\nquit\nV('nothing');"
    done = hopyard("shell", shop, stdin=script)
    assert (done.stdout, done.stderr) == ('id\n--\na1\n(3 rows, 1 shown)\n[{"count": 3}]\n', "")


@pytest.mark.parametrize("line", ["format xml", "rows 0", "rows -1", "timeout nan", "timing 1"])
def test_a_wrong_value_is_an_error(hopyard, shop, line):
    done = hopyard("shell", shop, stdin=f"\n{line}", status=1)
    assert f"line 2: {line.split()[0]}: " in done.stderr


def test_a_script_saved_on_windows_may_start_with_a_command(hopyard, shop):
    script = "\ufeffformat csv\r\nV('user').count();\r\n"
    assert hopyard("shell", shop, stdin=script).stdout == "count\n4\n"


def test_leaving_rolls_back_and_says_so(hopyard, shell, shop):
    terminal = shell()
    terminal.enter("BEGIN; UPSERT user {id: 11};", prompt="hopyard*> ")
    terminal.type("\x04")
    terminal.read_to("rolled back")
    assert terminal.status() == 0
    script = "BEGIN;\nUPSERT user {id: 11};\n"
    assert "rolled back" in hopyard("query", shop, script, status=1).stderr
    for ending in ["", "exit", "V('nothing');"]:
        assert "rolled back" in hopyard("shell", shop, stdin=script + ending, status=1).stderr
    assert hopyard("query", shop, "V('user').count()", "--format=csv").stdout == "count\n4\n"
