"""Reads and edits in place the names and symbols of a 64-bit little-endian ELF file."""

import struct
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

DYNAMIC, SYMBOLS, DEFINED_VERSIONS, NEEDED_VERSIONS = 6, 11, 0x6FFFFFFD, 0x6FFFFFFE
NEEDED_LIBRARY, OWN_NAME = 1, 14
WEAK, UNIQUE = 2, 10


class Section(NamedTuple):
    kind: int
    start: int
    size: int
    link: int  # The section that holds its names.
    entries: int  # In a section of versions.


class Version(NamedTuple):
    name: str
    name_at: int
    hash_at: int


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def elf_hash(name: str) -> int:
    value = 0
    for byte in name.encode():
        value = (value << 4) + byte
        value = (value ^ (value >> 24 & 0xF0)) & 0x0FFFFFFF
    return value


class Elf:
    def __init__(self, path: Path) -> None:
        self.data = bytearray(path.read_bytes())
        table, stride, count = self._read("Q10xHH", 0x28)
        self._sections = [
            Section(*self._read("4xI16xQQII", table + i * stride)) for i in range(count)
        ]

    def needed_libraries(self) -> list[str]:
        return [self._text(at) for at in self._dynamic_names(NEEDED_LIBRARY)]

    def rename_libraries(self, names: Mapping[str, str]) -> None:
        """Renames the file and those that it needs. Each new name must be as long as the old."""
        for at in self._dynamic_names(NEEDED_LIBRARY) + self._dynamic_names(OWN_NAME):
            if name := names.get(self._text(at)):
                self._write(at, name)

    def versions(self) -> Iterator[Version]:
        """The symbol versions that the file defines, and those that it needs."""
        for section, names in self._sections_of(DEFINED_VERSIONS):
            for definition in self._chain(section.start, section.entries, link_at=16):
                (details,) = self._read("I", definition + 12)
                yield self._version(names, definition + details, hash_at=definition + 8)
        for section, names in self._sections_of(NEEDED_VERSIONS):
            for library in self._chain(section.start, section.entries, link_at=12):
                count, first = self._read("2xH4xI", library)
                for need in self._chain(library + first, count, link_at=12):
                    yield self._version(names, need + 8, hash_at=need)

    def rename_versions(self, rename: Callable[[str], str]) -> None:
        """Each new name must be as long as the old."""
        for version in list(self.versions()):
            name = rename(version.name)
            self._write(version.name_at, name)
            struct.pack_into("<I", self.data, version.hash_at, elf_hash(name))

    def weaken_unique_symbols(self) -> None:
        for section, _ in self._sections_of(SYMBOLS):
            for at in range(section.start + 4, section.start + section.size, 24):
                if self.data[at] >> 4 == UNIQUE:
                    self.data[at] = WEAK << 4 | self.data[at] & 0xF

    def _read(self, layout: str, at: int) -> tuple[int, ...]:
        return struct.unpack_from("<" + layout, self.data, at)

    def _text(self, at: int) -> str:
        return self.data[at : self.data.index(0, at)].decode()

    def _write(self, at: int, text: str) -> None:
        self.data[at : at + len(text)] = text.encode()

    def _dynamic_names(self, tag: int) -> list[int]:
        """Where the names with this tag lie."""
        [(section, names)] = self._sections_of(DYNAMIC)
        entries = (self._read("qQ", section.start + at) for at in range(0, section.size, 16))
        return [names + value for kind, value in entries if kind == tag]

    def _sections_of(self, kind: int) -> list[tuple[Section, int]]:
        """Each with the start of its names."""
        return [(s, self._sections[s.link].start) for s in self._sections if s.kind == kind]

    def _chain(self, at: int, count: int, link_at: int) -> Iterator[int]:
        for _ in range(count):
            yield at
            at += self._read("I", at + link_at)[0]

    def _version(self, names: int, offset_at: int, hash_at: int) -> Version:
        name_at = names + self._read("I", offset_at)[0]
        return Version(self._text(name_at), name_at, hash_at)
