"""brat's standoff format: NAME.txt with its annotations in NAME.ann."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from termdex.errors import InputError
from termdex.training.corpora.files import read_text
from termdex.training.example import Span

_ANNOTATION = re.compile(r"T\S*\s+\S+ (\d+ \d+(?:;\d+ \d+)*)\s+(\S.*)")
# Published corpora have offsets that are a few characters out.
_DRIFT = 10


class _Annotation(NamedTuple):
    line: int
    start: int
    end: int
    quoted: str
    fragments: int


def read_document(path: Path) -> tuple[str, list[Span]]:
    """The text and the ranges of its text-bound annotations, whatever their type."""
    annotations = list(_annotations(path))
    saved = read_text(path.with_suffix(".txt"))
    # The text may have been given Windows line ends after it was annotated.
    text = max(
        saved,
        saved.replace("\r\n", "\n"),
        key=lambda text: sum(text.startswith(item.quoted.split()[0], item.start) for item in annotations),
    )
    spans = set()
    for item in annotations:
        if span := _locate(text, item):
            spans.add(span)
        # A mention is one run of text, so fragments that have words between them are left out.
        elif item.fragments == 1:
            raise InputError(f"{path}, line {item.line}: the text has no {item.quoted!r} at {item.start} to {item.end}")
    return text, sorted(spans)


def _annotations(path: Path) -> Iterator[_Annotation]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.startswith("T"):
            if not (match := _ANNOTATION.fullmatch(line.rstrip())):
                raise InputError(f"{path}, line {number}: expected an id, a type, offsets and text: {line[:60]!r}")
            offsets = match[1].split()
            yield _Annotation(number, int(offsets[0]), int(offsets[-1]), match[2], len(offsets) - 1)


def _locate(text: str, item: _Annotation) -> Span | None:
    words = re.compile(r"\s*".join(map(re.escape, item.quoted.split())))
    starts = sorted(range(max(0, item.start - _DRIFT), item.start + _DRIFT), key=lambda start: abs(start - item.start))
    return next((match.span() for start in starts if (match := words.match(text, min(start, len(text))))), None)
