"""Needs a Python of the wheel's version on the path that is not conda's."""

import itertools
import sys
from pathlib import Path

import pytest

from .user import PACKAGES, SOURCE, User


@pytest.fixture(scope="module", autouse=True)
def environment(user: User) -> None:
    python = f"python3.{sys.version_info.minor}"
    base = Path(user.run(python, "-c", "import sys; print(sys.base_prefix, end='')"))
    assert not (base / "conda-meta").exists(), f"the first {python} on the path is conda's"
    user.run(python, "-m", "venv", "venv")
    user.put_on_path(user.folder / "venv")
    [wheel] = PACKAGES.glob("*.whl")
    user.run("pip", "install", wheel)
    user.try_python("hopyard")  # With NumPy alone.
    user.run("pip", "install", "--no-compile", f"{wheel}[pyg]", "pyarrow", "pytest")


@pytest.mark.parametrize(
    "imports", list(itertools.permutations(["hopyard", "torch", "pyarrow.parquet"])), ids=",".join
)
def test_any_order_of_imports(user: User, imports: tuple[str, ...]) -> None:
    libraries = user.try_python(*imports)
    assert [path for path in libraries if "hoparrow.so" in path]


def test_the_command(user: User) -> None:
    user.try_command()


@pytest.mark.parametrize(
    "tests",
    [
        "cli/test_shell.py",
        "cli/test_large_graphs.py",
        "python/test_processes.py",
        "pyg/test_loaders.py",
    ],
)
def test_terminals_memory_caps_threads_and_loaders(user: User, tests: str) -> None:
    # PyTorch warns about what PyG calls.
    user.run(
        "pytest", "-p", "no:cacheprovider", "-Wignore::FutureWarning", SOURCE / "tests" / tests
    )
