"""brat's standoff format: NAME.txt with its annotations in NAME.ann."""

import re
from pathlib import Path

from termdex.errors import InputError
from termdex.training.corpora.files import read_text
from termdex.training.example import Span

_ANNOTATION = re.compile(r"T\S*\s+\S+ (\d+ \d+(?:;\d+ \d+)*)(?:\s(.*))?")


def read_document(annotations: Path) -> tuple[str, list[Span]]:
    """The text and the ranges of its text-bound annotations, whatever their type."""
    text = read_text(annotations.with_suffix(".txt"))
    spans = set()
    for number, line in enumerate(read_text(annotations).split("\n"), 1):
        if not line.startswith("T"):
            continue
        if not (match := _ANNOTATION.fullmatch(line.rstrip())):
            raise InputError(f"{annotations}, line {number}: expected an id, a type and two offsets: {line[:60]!r}")
        offsets = [int(offset) for offset in re.findall(r"\d+", match[1])]
        start, end = offsets[0], offsets[-1]
        gaps = "".join(text[stop:resume] for stop, resume in zip(offsets[1::2], offsets[2::2], strict=False))
        # A mention is one run of text. brat also writes one that crosses a line end as two fragments.
        if gaps.strip():
            continue
        if not (span := _locate(text, start, end, match[2] or text[start:end])):
            raise InputError(f"{annotations}, line {number}: the text has no {match[2]!r} at {start} to {end}")
        spans.add(span)
    return text, sorted(spans)


def _locate(text: str, start: int, end: int, quoted: str) -> Span | None:
    """Offsets drift when a text is saved with other line ends, so the nearest copy of the quoted words counts."""
    if not quoted.strip():
        return None
    words = re.compile(r"\s*".join(map(re.escape, quoted.split())))
    if match := words.match(text, start):
        return match.span()
    drift = 10 + start // 10
    nearby = (match.span() for match in words.finditer(text, max(0, start - drift), end + drift))
    return min(nearby, key=lambda span: abs(span[0] - start), default=None)
