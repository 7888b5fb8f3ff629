"""What delimited files and spreadsheets share: finding the header, and making a paper of a row."""

from collections.abc import Iterable, Mapping, Sequence

from termdex.errors import InputError
from termdex.ingest.readers import values
from termdex.ingest.readers.fields import Layout
from termdex.ingest.readers.names import NAMES
from termdex.paper import Paper

# Titles, search strings and notes may fill this many rows above the header.
MAX_PREAMBLE = 50
_LONGEST_NAME = 200


class Header:
    """A row taken as the names of a table's columns."""

    def __init__(self, row: Sequence[str], columns: Mapping[str, str]) -> None:
        self.row = row
        # Columns with no name, or with one that is taken, go by their number.
        names: dict[str, None] = {}
        for number, cell in enumerate(row, 1):
            name = cell.strip(" \t\ufeff")[:_LONGEST_NAME]
            names[name if name and name not in names else f"{name or 'column'} {number}"] = None
        self.names = list(names)
        self.layout = Layout(self.names, NAMES, columns)
        self.missing = [name for field, name in columns.items() if field not in self.layout.places]

    @property
    def score(self) -> int:
        """How many fields it names; none unless one of them is a text."""
        return len(self.layout.places) if self.layout.has_text else 0

    def check(self) -> None:
        found = ", ".join(self.names[:40]) + (", …" if len(self.names) > 40 else "")
        if self.missing:
            raise InputError(f"the table has no column {self.missing[0]!r}. Its columns: {found}")
        if not self.score:
            raise InputError(
                f"the table has no column for a title or an abstract. Its columns: {found}. "
                "Name one with --column abstract=NAME or --column title=NAME"
            )

    def is_blank_or_repeated(self, row: Sequence[str]) -> bool:
        """Exports that were joined end to end repeat their header."""
        return not any(map(str.strip, row)) or (len(row) > 1 and row[1:] == self.row[1:])

    def paper(self, row: Sequence[str]) -> Paper:
        if any(map(str.strip, row[len(self.names) :])):
            raise InputError(f"the row has {len(row)} cells, but the header has {len(self.names)}")
        cells = zip(self.names, map(str.strip, row), strict=False)
        return self.layout.paper({name: cell for name, cell in cells if cell})


def best_header(rows: Iterable[Sequence[str]], columns: Mapping[str, str]) -> tuple[int, Header]:
    """The first row that names the most fields, with its index. If none names a text, the first of the widest."""
    best = (0, 0), 0, Header([], columns)
    for index, row in enumerate(rows):
        width = sum(bool(values.plain(cell[:_LONGEST_NAME])) for cell in row)
        header = Header(row, columns)
        if (rank := (header.score, 0 if header.score else width)) > best[0]:
            best = rank, index, header
        if header.score > 2:
            break
    return best[1], best[2]
