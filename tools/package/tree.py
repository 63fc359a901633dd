"""The CMake install tree."""

from pathlib import Path

from .build import Build
from .bundle import CxxLibrary, bundle


def make_tree(build: Build, scratch: Path, output: Path) -> Path:
    tree = output / f"hopyard-{build.version}-linux-x86_64"
    build.install(tree, "runtime", "development")
    bundle(build, tree, CxxLibrary.SHARED)
    return tree
