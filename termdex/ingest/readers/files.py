"""Finds the files behind paths, folders and archives, and undoes their compression."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from termdex.errors import InputError

STANDARD_INPUT = "-"
_COMPRESSIONS = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zst"}


def check_path(path: Path) -> None:
    if str(path) != STANDARD_INPUT and not path.exists():
        raise InputError(f"{path}: no such file or folder")


def files_at(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith("."):
            yield from files_at(child)


def opened(path: Path) -> IO[bytes]:
    from xopen import xopen

    return xopen(str(path), "rb", threads=0)
