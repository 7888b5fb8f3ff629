"""Reads the text files that corpora are made of."""

import csv
import io
import unicodedata
from pathlib import Path

from termdex.errors import InputError
from termdex.ingest.readers.source import Source


def read_text(path: Path) -> str:
    """The file's text with its line ends as they are, since standoff offsets count them."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}): save it as UTF-8") from error


def read_rows(path: Path) -> list[list[str]]:
    """The cells of each filled row of a table, parted by tabs, semicolons or commas; or of each line of a list."""
    with path.open("rb") as file:
        try:
            text = unicodedata.normalize("NFC", "".join(Source(str(path), file, {}, None).blocks()))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    lines = [line for line in text.splitlines() if line.strip()]
    marks = (mark for mark in "\t;," if sum(mark in line for line in lines) > len(lines) / 2)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=next(marks, "\t"), strict=True))
    except csv.Error as error:
        raise InputError(f"{path} is not a well-formed table: {error}") from error
    return [cells for row in rows if any(cells := [" ".join(cell.split()) for cell in row])]


def files_under(path: Path, *suffixes: str) -> list[Path]:
    """The files with these suffixes in or below a folder, hidden ones aside; or the file itself."""
    found = path.rglob("*") if path.is_dir() else [path]
    return sorted(
        file
        for file in found
        if file.suffix.lower() in suffixes
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
