"""Reads papers from the files that databases and reference managers write."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from termdex.errors import InputError
from termdex.ingest.readers import json_files
from termdex.ingest.readers.fields import FIELDS
from termdex.ingest.readers.files import check_path, files_at, opened
from termdex.ingest.readers.json_records import paper_from_json
from termdex.ingest.readers.source import Record, Source

__all__ = ["FORMATS", "paper_from_json", "parse_columns", "read", "read_placed"]

FORMATS = ("json",)
Paths = str | Path | Iterable[str | Path]


def read(
    paths: Paths, *, format: str | None = None, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Iterator[Record]:
    return (record for _, _, record in read_placed(paths, format=format, columns=columns, encoding=encoding))


def read_placed(
    paths: Paths, *, format: str | None = None, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Iterator[tuple[str, str, Record]]:
    given = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    for path in given:
        check_path(path)
    return (
        (str(file), place, record)
        for path in given
        for file in files_at(path)
        for place, record in json_files.read(Source(str(file), opened(file), columns or {}, encoding))
    )


def parse_columns(pairs: Iterable[str] | None) -> dict[str, str]:
    """The `columns` of `read`, from pairs such as "abstract=Summary"."""
    columns = {}
    for pair in pairs or ():
        field, _, name = pair.partition("=")
        if not name or field not in FIELDS:
            raise InputError(f"--column takes FIELD=NAME, as in abstract=Summary, not {pair!r}")
        columns[field] = name
    return columns
