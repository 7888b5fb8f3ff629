"""The files that `tag` and `index` read."""

import sys
from collections.abc import Iterable, Iterator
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


def in_language(records: Iterable[Placed], language: str | None) -> Iterable[Placed]:
    """The records, with every paper set to the language if one is given."""
    from termdex.tagging.language import language_code

    if not language:
        return records
    code = language_code(language)
    if not code:
        raise InputError(f"{language!r} is no language: give a code such as en, fr or nl")

    def relabelled(placed: Placed) -> Placed:
        if isinstance(record := placed[2], Paper):
            record.language = code
        return placed

    return map(relabelled, records)
