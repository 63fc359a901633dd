"""Reads how much memory a process has to itself."""

from pathlib import Path


def private_kibibytes(process: int | str = "self") -> int:
    """Resident memory that no file backs. It is 0 for a process that is exiting."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("RssAnon")), 0)
