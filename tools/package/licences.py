"""Collects the licences of the conda packages whose libraries are bundled."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path


def copy_licences(environment: Path, libraries: Iterable[Path], folder: Path) -> None:
    """Writes a list of the packages, and the texts that each brings."""
    files = {str(library.relative_to(environment.resolve())) for library in libraries}
    folder.mkdir(parents=True)
    lines = []
    for path in sorted((environment / "conda-meta").glob("*.json")):
        package = json.loads(path.read_text())
        if files.isdisjoint(package["files"]):
            continue
        lines.append(f"{path.stem}: {package['license']}\n")
        unpacked = Path(package["extracted_package_dir"])
        if not unpacked.is_dir():
            raise SystemExit(f"{unpacked} is gone: delete {environment} to install it again")
        if (texts := unpacked / "info" / "licenses").is_dir():
            shutil.copytree(texts, folder / package["name"])
    (folder / "packages.txt").write_text("".join(lines))
