"""Installs what `./dev package` wrote, as a user would. `./dev package --check` runs these."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from .user import User


@pytest.fixture(scope="module")
def user() -> Iterator[User]:
    # Not pytest's own folder, which would keep gigabytes of PyTorch.
    with tempfile.TemporaryDirectory() as folder:
        yield User(Path(folder))
