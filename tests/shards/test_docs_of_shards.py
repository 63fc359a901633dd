import re
import shutil
from pathlib import Path


def test_the_example_runs(sources, tmp_path, monkeypatch, capsys):
    shutil.copytree(Path(sources["nodes"]["user"]).parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/serving.md").read_text()
    exec(re.search(r"^```py\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[1], {})
    assert "Traffic(rounds=3" in capsys.readouterr().out
