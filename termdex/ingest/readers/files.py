"""Finds the files behind paths, folders and archives, and undoes their compression."""

import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from importlib import import_module
from io import BufferedReader
from pathlib import Path, PurePath
from typing import Any

from termdex.errors import InputError

STANDARD_INPUT = "-"

Contents = Iterator[tuple[str, BufferedReader]]

_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\xfd7zXZ": "lzma",
    b"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_CLUTTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini", "termdex-store", "termdex-rejects-")
_MAX_WRAPPINGS = 4
ZIP = b"PK\x03\x04"


def files_at(path: Path) -> list[Path]:
    """The file itself, or the files in a folder and below it, in the order of their names."""
    if str(path) == STANDARD_INPUT or not path.is_dir():
        if str(path) != STANDARD_INPUT and not path.exists():
            raise InputError(f"{path}: no such file or folder")
        return [path]
    files = []
    seen = set()
    for folder, folders, names in os.walk(path, followlinks=True, onerror=_refuse):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        files += [Path(folder, name) for name in names if not _is_clutter(name)]
    if not files:
        raise InputError(f"{path}: the folder holds no files")
    return sorted(files)


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}")


def _is_clutter(name: str) -> bool:
    """Whether this is one of the files that systems, office programs and termdex leave beside the user's own."""
    parts = [part for part in PurePath(name).parts if part != ".."]
    return any(part.startswith(_CLUTTER) for part in parts)


def name_of(path: Path) -> str:
    # A name that is not valid Unicode must still be printable in a report.
    return "standard input" if str(path) == STANDARD_INPUT else os.fsencode(path).decode(errors="replace")


def contents(path: Path) -> Contents:
    """The name and uncompressed bytes of a file, or of each file in an archive."""
    with nullcontext(sys.stdin.buffer) if str(path) == STANDARD_INPUT else path.open("rb") as stream:
        yield from _unwrapped(name_of(path), stream, 0)


def _unwrapped(name: str, raw: Any, depth: int) -> Contents:
    if depth > _MAX_WRAPPINGS:
        raise InputError(f"archives are nested deeper than the limit of {_MAX_WRAPPINGS} levels")
    stream = raw if hasattr(raw, "peek") else BufferedReader(raw)
    start = stream.peek(512)
    if compression := next((module for magic, module in _COMPRESSIONS.items() if start.startswith(magic)), None):
        with import_module(compression).open(stream) as inner:
            yield from _unwrapped(name, inner, depth + 1)
    elif start.startswith(ZIP) and stream.seekable():
        yield from _zip_contents(name, stream, depth + 1)
    elif start[257:263] in (b"ustar\0", b"ustar "):
        import tarfile

        with tarfile.open(fileobj=stream, mode="r|", errors="replace") as archive:
            for member in archive:
                if member.isfile() and not _is_clutter(member.name):
                    yield from _unwrapped(f"{name}/{member.name}", archive.extractfile(member), depth + 1)
    else:
        yield name, stream


def _zip_contents(name: str, stream: BufferedReader, depth: int) -> Contents:
    import zipfile

    with zipfile.ZipFile(stream) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            # An office document is a zip file too.
            stream.seek(0)
            yield name, stream
            return
        for member in archive.infolist():
            if not member.is_dir() and not _is_clutter(member.filename):
                with archive.open(member) as inner:
                    yield from _unwrapped(f"{name}/{member.filename}", inner, depth)
