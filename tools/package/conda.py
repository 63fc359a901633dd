"""The conda package: the install tree and the Python package, in a channel of its own."""

import shutil
import sys
from pathlib import Path

from .build import Build
from .bundle import CxxLibrary, bundle, oldest_glibc


def make_conda_package(build: Build, scratch: Path, output: Path) -> Path:
    python = f"3.{sys.version_info.minor}"
    prefix = scratch / "prefix"
    site_packages = prefix / "lib" / f"python{python}" / "site-packages"
    build.install(prefix, "runtime", "development")
    build.install_python(site_packages, scratch)
    # The command itself is in bin/.
    (site_packages / "_hopyard_command.py").unlink()
    (site_packages / f"hopyard-{build.version}.dist-info" / "entry_points.txt").unlink()
    # To depend on conda-forge's Arrow would rule out its PyTorch, which needs an older one.
    bundle(build, prefix, CxxLibrary.EXTERNAL)

    variants = {
        "version": build.version,
        "python": python,
        "glibc": f"2.{oldest_glibc(prefix)}",
        "staged": prefix,
    }
    build.tool(
        "rattler-build",
        "build",
        f"--recipe={Path(__file__).with_name('recipe.yaml')}",
        f"--output-dir={scratch / 'channel'}",
        "--channel=conda-forge",
        "--no-include-recipe",
        "--package-format=conda:9",
        *(f"--variant={name}={value}" for name, value in variants.items()),
    )
    for platform in ("linux-64", "noarch"):
        shutil.copytree(scratch / "channel" / platform, output / "conda" / platform)
    [package] = output.glob("conda/linux-64/*.conda")
    package.chmod(0o644)  # rattler-build lets only the owner read it.
    return package
