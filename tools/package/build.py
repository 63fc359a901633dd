"""The finished build that every package is made from."""

import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def run(*command: str | Path) -> str:
    """Returns what a command prints, and shows it only if the command fails."""
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}failed: {' '.join(map(str, command))}")
    return done.stdout


@dataclass(frozen=True)
class Build:
    folder: Path
    libraries: Path  # The conda environment that it was built in.
    tools: Path  # That of packaging.yml.

    @property
    def version(self) -> str:
        cache = (self.folder / "CMakeCache.txt").read_text()
        return str(re.findall(r"^CMAKE_PROJECT_VERSION:\w+=(.+)", cache, re.MULTILINE)[0])

    def tool(self, name: str, *arguments: str | Path) -> str:
        return run(self.tools / "bin" / name, *arguments)

    def install(self, prefix: Path, *components: str) -> None:
        for component in components:
            run("cmake", "--install", self.folder, "--prefix", prefix, "--component", component)

    def install_python(self, site_packages: Path, scratch: Path) -> None:
        """Installs the source and metadata that pyproject.toml lists, and the extension."""
        options = ("--no-build-isolation", "--no-deps", "--config-settings=wheel.cmake=false")
        self.tool("python", "-m", "pip", "wheel", *options, "--wheel-dir", scratch, SOURCE)
        [source_only] = scratch.glob("*.whl")
        with zipfile.ZipFile(source_only) as archive:
            archive.extractall(site_packages)
        self.install(site_packages / "hopyard", "python")
