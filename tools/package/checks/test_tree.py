"""Needs CMake and GCC on the path."""

import shutil
from pathlib import Path

import pytest

from .user import OURS, PACKAGES, SOURCE, User


@pytest.fixture(scope="module")
def tree(user: User) -> Path:
    [built] = PACKAGES.glob("hopyard-*-linux-x86_64")
    return Path(shutil.copytree(built, user.folder / "another folder"))


def test_a_project_builds_against_it_and_samples(user: User, tree: Path) -> None:
    project = SOURCE / "tests" / "install" / "service"
    user.run("cmake", "-S", project, "-B", "service", f"-DCMAKE_PREFIX_PATH={tree}")
    user.run("cmake", "--build", "service")
    assert user.run("service/shop", "shop.hy") == "age of 8: 45\ntaste of 7: 0.5 0.5\n"
    libraries = user.run("ldd", "service/shop", tree / "lib" / "libhopyard_files.so")
    assert not [folder for folder in OURS if folder in libraries]


def test_the_command(user: User, tree: Path) -> None:
    user.put_on_path(tree)
    user.try_command()
