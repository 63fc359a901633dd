import contextlib
import os
import subprocess

TOKEN = "sixteen or more bytes"


@contextlib.contextmanager
def served(*arguments, cwd=None):
    """Gives the address. SIGTERM must then end the server cleanly."""
    command = ["hopyard", "serve", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield process.stderr.readline().split(" at ")[-1].strip()
        finally:
            process.terminate()
        assert (process.stderr.read(), process.wait()) == ("stopped\n", 0)


def test_a_served_database_takes_queries_and_scripts_and_keeps_them(hopyard, shop):
    def run(*arguments, **options):
        return hopyard(*arguments, "--format", "csv", cwd=shop.parent, **options)

    with served("shop.hy/", cwd=shop.parent) as address:
        assert address == "unix:shop.hy.sock"
        script = "BEGIN;\nUPSERT user {id: 99, age: 5};\nCOMMIT;\nV('user', 99).values(age);\n"
        assert run("shell", address, stdin=script).stdout == "age\n5\n"
        failed = run("query", address, "V('user', 99); V('user', 98)", status=1)
        assert (failed.stdout, "98" in failed.stderr) == ("id\n99\n", True)
        assert "rolled back" in run("query", address, "BEGIN; DELETE V('user')", status=1).stderr
        assert "calls,execute,," in run("stats", address).stdout
        refused = hopyard("import", address, "--nodes", "user=users.csv", status=1)
        assert "reads no files" in refused.stderr
    assert os.listdir(shop.parent) == ["shop.hy"]
    assert run("query", shop, "V('user', 99).values(age)").stdout == "age\n5\n"


def test_a_token_comes_from_a_file_or_the_environment(hopyard, shop, tmp_path, monkeypatch):
    (file := tmp_path / "token").write_text(TOKEN + "\n")
    assert "needs a token" in hopyard("serve", shop, "--listen", "tcp:127.0.0.1:0", status=1).stderr
    with served(
        shop, "--listen", "tcp:127.0.0.1:0", "--token-file", file, "--read-only"
    ) as address:
        assert "token is missing" in hopyard("query", address, "SHOW SCHEMA", status=1).stderr
        monkeypatch.setenv("HOPYARD_TOKEN", TOKEN)
        hopyard("query", shop, "UPSERT user {id: 99}")
        assert "99" in hopyard("query", address, "V('user', 99)").stdout
        assert "read-only" in hopyard("query", address, "DELETE V('user')", status=1).stderr


def test_only_create_makes_a_database(hopyard, tmp_path):
    hopyard("serve", tmp_path / "new.hy", status=1)
    assert os.listdir(tmp_path) == []
    with served("new.hy", "--create", cwd=tmp_path) as address:
        hopyard("query", address, "CREATE NODE n (id INT)", cwd=tmp_path)
