"""The files that `tag` and `index` read."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument

from termdex.errors import InputError
from termdex.ingest.rejects import Placed
from termdex.paper import Paper

Files = Annotated[
    list[str] | None,
    Argument(metavar="[FILE]...", help="Files or folders of papers. None, or -, means standard input."),
]


def read_files(
    files: list[str] | None, format: str | None, columns: list[str] | None, encoding: str | None
) -> Iterator[Placed]:
    from termdex.ingest.readers import parse_columns, read_placed

    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("give one or more files of papers, or pipe them in")
    return read_placed(files or ["-"], format=format, columns=parse_columns(columns or []), encoding=encoding)


def refuse_to_read(files: list[str] | None, *written: Path | None) -> None:
    """Writing to a file that is being read would destroy it, or feed the run for ever."""
    sources = [Path("/dev/stdin" if file == "-" else file).resolve() for file in files or ["-"]]
    for path in (path.resolve() for path in written if path):
        if not path.is_char_device() and any(path.is_relative_to(source) for source in sources):
            raise InputError(f"{path} would be among the files to read: write it somewhere else")


def checked_language(language: str) -> str:
    """The code of the language that --language names."""
    from termdex.tagging.language import language_code

    if code := language_code(language):
        return code
    raise InputError(f"{language!r} is no language: give a code such as en, fr or nl")


def in_language(records: Iterable[Placed], language: str | None) -> Iterable[Placed]:
    """The records, with every paper set to the language if one is given."""
    if not language:
        return records
    code = checked_language(language)

    def relabelled(placed: Placed) -> Placed:
        if isinstance(record := placed[2], Paper):
            record.language = code
        return placed

    return map(relabelled, records)
