import re
import runpy
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize(
    ("name", "words", "least"),
    [
        ("node_classification", "test accuracy", 0.85),
        ("link_prediction", "accuracy on later purchases", 0.75),
        ("metapath2vec", "in the same field", 0.9),
        ("temporal_sampling", "from the past", 1),
    ],
)
def test_an_example_learns_what_it_should(capsys, name, words, least):
    runpy.run_path(str(DOCS / "examples" / f"{name}.py"))
    assert float(re.search(rf"{words}: (.*)", capsys.readouterr().out)[1]) >= least


def test_the_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"^```py\n(.*?)^```", (DOCS / "pyg.md").read_text(), re.DOTALL | re.MULTILINE
    )
    assert len(blocks) >= 3
    exec("\n".join(blocks), {})
