import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from .build import Build
from .conda import make_conda_package
from .tree import make_tree
from .wheel import make_wheel


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.package")
    parser.add_argument("build", type=Path, help="the CMake build folder")
    parser.add_argument("tools", type=Path, help="the environment of packaging.yml")
    parser.add_argument("output", type=Path, help="the folder to replace with the packages")
    arguments = parser.parse_args()
    build = Build(arguments.build, libraries=Path(sys.prefix), tools=arguments.tools)
    shutil.rmtree(arguments.output, ignore_errors=True)
    arguments.output.mkdir(parents=True)
    for make in (make_tree, make_wheel, make_conda_package):
        with tempfile.TemporaryDirectory() as scratch:
            print(make(build, Path(scratch), arguments.output), flush=True)


main()
