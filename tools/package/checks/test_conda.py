"""Needs micromamba on the path."""

import pytest

from .user import PACKAGES, User


@pytest.fixture(scope="module", autouse=True)
def environment(user: User) -> None:
    channels = ("--override-channels", "-c", (PACKAGES / "conda").as_uri(), "-c", "conda-forge")
    # A cache of its own, because another build of this version may be in the user's.
    user.variables["CONDA_PKGS_DIRS"] = str(user.folder / "cache")
    user.run("micromamba", "create", "-y", "-p", user.folder / "env", *channels, "hopyard")
    user.put_on_path(user.folder / "env")
    user.try_python("hopyard")  # With NumPy alone.
    others = ("pytorch-cpu", "pyarrow")
    user.run("micromamba", "install", "-y", "-p", user.folder / "env", *channels, *others)


@pytest.mark.parametrize("step", [1, -1])
def test_either_order_of_imports(user: User, step: int) -> None:
    user.try_python(*["hopyard", "torch", "pyarrow.parquet"][::step])


def test_the_command(user: User) -> None:
    user.try_command()
