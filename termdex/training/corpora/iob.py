"""IOB and CoNLL files: a token on each line, with its label in the last column."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from termdex.errors import InputError
from termdex.training.corpora.files import read_text
from termdex.training.example import Span

SUFFIXES = (".iob", ".iob2", ".bio", ".conll", ".tsv", ".txt")

# A token and its label, without the label's class. An empty token ends a sentence.
Row = tuple[str, str]

_LABEL = re.compile(r"O|([BIESLU])(?:[-_].+)?", re.IGNORECASE)
# CoNLL-U and its kin put a token's number before it.
_NUMBERED = re.compile(r"\d+\s+\S+\s+\S")
_SENTENCES = 20
_NO_SPACE_BEFORE = frozenset([*".,;:!?)]}%-/'’", "'s"])
_NO_SPACE_AFTER = frozenset("([{-/'’")


def is_iob(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        rows = [line.split() for line in file.read(4000).splitlines() if line.strip() and line[0] != "#"]
    labelled = [row for row in rows if 1 < len(row) < 12 and _LABEL.fullmatch(row[-1])]
    return len(labelled) > len(rows) / 2


def read_documents(path: Path) -> Iterator[list[Row]]:
    """The rows of each document. `-DOCSTART-` or `# newdoc` starts one, and the first line may be a header."""
    lines = read_text(path).splitlines()
    numbered = all(_NUMBERED.match(line) for line in lines if line.strip() and not line.startswith("#"))
    rows: list[Row] = []
    for number, line in enumerate(lines, 1):
        cells = line.strip().split("\t" if "\t" in line.strip() else None)[numbered:]
        label = _LABEL.fullmatch(cells[-1].strip()) if cells else None
        if line.startswith(("-DOCSTART-", "# newdoc")):
            yield rows
            rows = []
        elif not cells:
            rows.append(("", "O"))
        elif label and len(cells) > 1:
            rows.append((cells[0], (label[1] or "O").upper()))
        elif not label and number > 1 and not line.startswith("#"):
            raise InputError(f"{path}, line {number}: expected a token and then B, I or O, but found {line[:60]!r}")
    yield rows


def read_texts(path: Path) -> Iterator[tuple[str, list[Span]]]:
    """Each document's text and terms. A long file that marks no documents is cut into runs of sentences."""
    documents = list(read_documents(path))
    if len(documents) == 1:
        rows = documents[0]
        ends = [index for index, (token, _) in enumerate(rows) if not token and rows[index - 1][0]]
        documents = [rows[first:stop] for first, stop in pairwise([0, *ends[_SENTENCES - 1 :: _SENTENCES], len(rows)])]
    return (text for text in map(as_text, documents) if text[0])


def spans_of(rows: list[Row], places: list[Span]) -> list[Span]:
    """The labelled ranges, given where each row's token stands."""
    spans: list[Span] = []
    inside = False
    for (_, label), (start, end) in zip(rows, places, strict=True):
        if inside and label in "IEL":
            spans[-1] = (spans[-1][0], end)
        elif label != "O":
            spans.append((start, end))
        inside = label in "BI"
    return spans


def as_text(rows: list[Row]) -> tuple[str, list[Span]]:
    """The tokens spaced as people write them, which is what a model meets later, and their labelled ranges."""
    pieces, places = [], []
    length = 0
    previous = earlier = ""
    for token, _ in rows:
        decimal = (
            previous in (".", ",") and earlier.isdigit() and token.isdigit() and (previous == "." or len(token) == 3)
        )
        if not token:
            gap = "\n\n" if previous else ""
        else:
            gap = "" if not previous or decimal or token in _NO_SPACE_BEFORE or previous in _NO_SPACE_AFTER else " "
        pieces.append(gap + token)
        length += len(pieces[-1])
        places.append((length - len(token), length))
        earlier, previous = previous, token
    return "".join(pieces).rstrip(), spans_of(rows, places)
