"""Usage: beside.py DEMO MODULE... Imports and uses each module in turn, then runs the demo."""

import importlib
import importlib.metadata
import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any


def use_hopyard(hy: Any, folder: Path) -> None:
    assert hy.__version__ == importlib.metadata.version("hopyard")
    (folder / "bad.parquet").write_text("not Parquet")
    with hy.open(tempfile.mkdtemp(dir=folder)) as db:
        db.import_nodes("n", {"id": [1, 2], "x": [0.5, 1.5]})
        db.execute(
            "EXPORT V('n') TO $file (overwrite = true)", {"file": str(folder / "ours.parquet")}
        )
        try:
            db.import_nodes("bad", folder / "bad.parquet")
        except hy.Error:
            pass
        else:
            raise AssertionError("a damaged file was imported")
        if torch := sys.modules.get("torch"):
            nodes = db.snapshot().get_nodes("n", torch.tensor([2, 1]).numpy())
            assert torch.tensor(nodes["x"]).tolist() == [1.5, 0.5]
        if parquet := sys.modules.get("pyarrow.parquet"):
            table = parquet.read_table(folder / "ours.parquet")
            parquet.write_table(table, folder / "theirs.parquet", compression="zstd")
            db.import_nodes("from_table", table)
            db.import_nodes("from_file", folder / "theirs.parquet")
            assert db.snapshot().get_nodes("from_file")["x"].tolist() == [0.5, 1.5]


def use_torch(torch: Any, folder: Path) -> None:
    weights = torch.ones(64, 64, requires_grad=True)
    (weights @ weights).sum().backward()
    assert weights.grad[0, 0] == 128
    # Streams, locales and exceptions are what break between two C++ libraries.
    try:
        torch.ones(2, 3) @ torch.ones(2, 3)
    except RuntimeError as error:
        assert "2x3" in str(error)  # noqa: PT017


def use_parquet(parquet: Any, folder: Path) -> None:
    table = sys.modules["pyarrow"].table({"id": [1, 2]})
    parquet.write_table(table, folder / "theirs.parquet")
    assert parquet.read_table(folder / "theirs.parquet") == table


USES = {"hopyard": use_hopyard, "torch": use_torch, "pyarrow.parquet": use_parquet}


def main(demo: str, *modules: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # The second round finds all the others loaded.
        for name in modules * 2:
            USES[name](importlib.import_module(name), Path(folder))
    runpy.run_path(demo, run_name="__main__")
    lines = Path("/proc/self/maps").read_text().splitlines()
    libraries = {line.split(maxsplit=5)[-1] for line in lines if ".so" in line}
    print("# Libraries", *sorted(libraries), sep="\n")


main(*sys.argv[1:])
