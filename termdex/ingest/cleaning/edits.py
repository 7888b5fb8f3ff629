"""Changes to a text, kept as a list so that offsets can be mapped back through them."""

from bisect import bisect_right
from typing import NamedTuple

# Start, end, and what replaces that stretch. A list of edits is in order, and none overlaps another.
Edit = tuple[int, int, str]

PARAGRAPH = "\n\n"


def apply(text: str, edits: list[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, replacement in edits:
        pieces += (text[done:start], replacement)
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


class Undo:
    """Finds where a character of an edited text came from."""

    def __init__(self, edits: list[Edit]) -> None:
        self._edits = edits
        self._new_starts = []
        shift = 0
        for start, end, replacement in edits:
            self._new_starts.append(start + shift)
            shift += len(replacement) - (end - start)

    def origin(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._new_starts, offset) - 1
        if index >= 0:
            start, end, replacement = self._edits[index]
            past = offset - self._new_starts[index] - len(replacement)
            if past < 0:
                return start, end
            offset = end + past
        return offset, offset + 1


class Cleaned(NamedTuple):
    """A clean text that remembers how it was made."""

    text: str
    steps: list[Undo]

    def raw_span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the raw text that became `text[start:end]`, which must not be empty."""
        for step in reversed(self.steps):
            start, end = step.origin(start)[0], step.origin(end - 1)[1]
        return start, end
