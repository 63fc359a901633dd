"""Makes a folder self-contained, with copies of its libraries that clash with no others."""

import os
import re
import shutil
from enum import Enum, auto
from pathlib import Path

from .build import Build, run
from .elf import Elf, is_elf
from .licences import copy_licences

GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread|resolv|util)|ld-linux-x86-64)\.so\.\d")
CXX_LIBRARY = "libstdc++.so.6"
UNWINDER = "libgcc_s.so.1"


class CxxLibrary(Enum):
    """Whose libstdc++ the folder runs on."""

    PRIVATE = auto()  # A copy that nothing else sees, so the process may also hold an older one.
    SHARED = auto()  # The process's if it has one, as C++ objects cross the API; else a copy.
    EXTERNAL = auto()  # One that another package installs in lib/.


def bundle(build: Build, root: Path, cxx: CxxLibrary) -> None:
    """Copies all that the binaries in root need, but for glibc, to root/lib/hopyard."""
    own = binaries(root)
    needed = needed_libraries(build, own)
    if cxx is CxxLibrary.EXTERNAL:
        del needed[CXX_LIBRARY]
    # The loader takes any library of the same name that is loaded already. Longer names would need
    # patchelf, which moves each symbol table to writable memory, and that counts against a cap.
    names = {name: "hop" + name[len("lib") :] for name in needed}
    if cxx is CxxLibrary.SHARED:
        names[CXX_LIBRARY] = CXX_LIBRARY

    folder = root / "lib" / "hopyard"
    folder.mkdir()
    used = [*needed.values(), build.libraries / "lib" / "libcapnp.a"]  # That one is linked in.
    copy_licences(build.libraries, used, root / "share" / "hopyard" / "licences")
    copies = [Path(shutil.copy(path, folder / names[name])) for name, path in needed.items()]
    use_system_terminfo(folder / names["libtinfo.so.6"])

    for file in own + copies:
        run(build.libraries / "bin" / "x86_64-conda-linux-gnu-strip", "--strip-unneeded", file)
        separate(file, names, cxx)
    # conda's libraries already look beside themselves.
    for file in own:
        search = [f"$ORIGIN/{os.path.relpath(f, file.parent)}" for f in (folder, folder.parent)]
        build.tool("patchelf", "--force-rpath", "--set-rpath", ":".join(search), file)
        # glibc ends threads with the system's unwinder, and two cannot share the work. So that one
        # comes first, and the copy supplies only the arithmetic that an old one lacks.
        build.tool("patchelf", "--add-needed", UNWINDER, file)


def oldest_glibc(root: Path) -> int:
    """The first minor release of glibc 2 with every symbol that the binaries in root need."""
    return max(
        int(match[1])
        for file in binaries(root)
        for version in Elf(file).versions()
        if (match := re.match(r"GLIBC_2\.(\d+)", version.name))
    )


def binaries(root: Path) -> list[Path]:
    return [path for path in sorted(root.rglob("*")) if path.is_file() and is_elf(path)]


def needed_libraries(build: Build, files: list[Path]) -> dict[str, Path]:
    present = {file.name for file in files}
    found: dict[str, Path] = {}
    waiting = list(files)
    while waiting:
        for name in Elf(waiting.pop()).needed_libraries():
            if not (name in found or name in present or GLIBC.fullmatch(name)):
                found[name] = (build.libraries / "lib" / name).resolve(strict=True)
                waiting.append(found[name])
    return found


def separate(file: Path, names: dict[str, str], cxx: CxxLibrary) -> None:
    """Stops the loader from mixing the file up with other copies of the same libraries."""
    elf = Elf(file)
    elf.rename_libraries(names)
    # A unique symbol has one definition in a process, whatever its library or version. Only a C++
    # program that calls these two should share them.
    if cxx is CxxLibrary.PRIVATE or file.name not in (CXX_LIBRARY, "libhopyard.so"):
        elf.weaken_unique_symbols()
    if cxx is CxxLibrary.PRIVATE:
        # PyTorch loads the system's libstdc++ globally, and equal versions would bind to it.
        elf.rename_versions(lambda v: v.lower() if v.startswith(("GLIBCXX_", "CXXABI_")) else v)
    file.write_bytes(elf.data)


def use_system_terminfo(library: Path) -> None:
    """conda's ncurses looks for terminals in its own environment, under 78/ in place of x/."""
    folders = b"/etc/terminfo:/lib/terminfo:/usr/share/terminfo"
    # conda leaves room after the path for a long prefix.
    data = re.sub(
        rb"/[^\0]*/share/terminfo\0{%d}" % len(folders),
        lambda match: folders.ljust(len(match[0]), b"\0"),
        library.read_bytes(),
    )
    library.write_bytes(data.replace(b"%s/./%02x/%s", b"%s/././%c/%s"))
