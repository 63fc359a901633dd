"""The wheel: what pip would build from source, and every library that it needs."""

import sys
from pathlib import Path

from .build import Build
from .bundle import CxxLibrary, bundle, oldest_glibc


def make_wheel(build: Build, scratch: Path, output: Path) -> Path:
    root = scratch / "wheel"
    build.install_python(root, scratch)
    build.install(root / "hopyard", "runtime")
    bundle(build, root / "hopyard", CxxLibrary.PRIVATE)

    python = f"cp3{sys.version_info.minor}"
    tag = f"{python}-{python}-manylinux_2_{oldest_glibc(root)}_x86_64"
    (root / f"hopyard-{build.version}.dist-info" / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: hopyard\nRoot-Is-Purelib: false\nTag: {tag}\n"
    )
    build.tool("wheel", "pack", "--dest-dir", output, root)
    return output / f"hopyard-{build.version}-{tag}.whl"
