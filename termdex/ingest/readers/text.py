"""Bytes as text, a block at a time, and two ways to step through it in bounded memory."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from termdex.errors import InputError
from termdex.ingest.readers.limits import MAX_RECORD

# Stands for bytes that the encoding cannot read, so that only their own record is rejected. Unicode reserves it.
UNREADABLE = "\ufdd0"
codecs.register_error("termdex", lambda error: (UNREADABLE, error.end))

# From a name or two, other code pages cannot be told from Windows-1252, so they must be asked for.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_EVIDENCE = re.compile(rb"\A(?:\xff\xfe|\xfe\xff|.?\0)(?s:.{0,500})|[\x80-\xff][^\r\n]{0,4000}")
# No Western text looks like this, but UTF-8, other scripts, Mac Roman and Polish do when read as Windows-1252.
_MISREAD = re.compile("[ÂÃ][\xa0-\xbf]|â€|[À-ÿ]{4}|[a-z][ŽŠŸˆ]|[a-z][³¹¿][a-z]")
# No tag or separator that a reader searches for is longer.
_OVERLAP = 1000


class Decoder:
    """Decodes one file, with every line ending as a line feed."""

    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding
        self.met_unreadable = False

    def blocks(self, data: Iterator[bytes]) -> Iterator[str]:
        guessed = not self.encoding
        decoder = None
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for number, block in enumerate(chain(data, [b""])):
            # Plain ASCII reads the same in every candidate, so the choice waits for the first line where it matters.
            if not decoder and (self.encoding or not block.isascii() or (number == 0 and b"\0" in block[:2])):
                if b"\n" not in block[next(_EVIDENCE.finditer(block + b"\xff")).start() :]:
                    block += next(data, b"")
                self.encoding = self.encoding or _encoding_of(block)
                decoder = codecs.getincrementaldecoder(self.encoding)("termdex")
            text = decoder.decode(block, final=not block) if decoder else block.decode()
            if guessed and self.encoding == "cp1252":
                text = _MISREAD.sub(UNREADABLE, text)
            self.met_unreadable = self.met_unreadable or UNREADABLE in text
            yield newlines.decode(text, final=not block)


def _encoding_of(block: bytes) -> str:
    import chardet

    start, end = next(_EVIDENCE.finditer(block)).span()
    found = chardet.detect(block[max(0, start - 500) : end], include_encodings=_ENCODINGS, compat_names=False)
    if not found["encoding"]:
        raise InputError(f"not a text file, but {found['mime_type']}")
    return found["encoding"]


def lines(blocks: Iterator[str]) -> Iterator[str]:
    """The lines of a text, with their endings. One over the limit is cut just past it."""
    pending: list[str] = []
    size = 0
    for block in blocks:
        first, *others = block.split("\n")
        if size <= MAX_RECORD:
            pending.append(first)
            size += len(first)
        if others:
            yield "".join([*pending, "\n"])
            pending = [others.pop()]
            size = len(pending[0])
            for line in others:
                yield line + "\n"
    if size:
        yield "".join(pending)


class Cursor:
    """A position `at` in a window `text` on a stream. What lies before the position is dropped as more is read."""

    def __init__(self, blocks: Iterator[str], text: str = "", line: int = 1) -> None:
        self.text = text
        self.at = 0
        self._blocks = blocks
        self._line = line
        self._counted = 0

    @property
    def ahead(self) -> int:
        return len(self.text) - self.at

    def place(self) -> str:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return f"line {self._line}"

    def more(self) -> bool:
        """Double what lies ahead, so that trying a long record again and again takes linear time."""
        wanted = min(self.ahead, MAX_RECORD - self.ahead)
        blocks = []
        for block in self._blocks:
            blocks.append(block)
            if (wanted := wanted - len(block)) < 0:
                break
        if blocks:
            self.place()
            self.text = "".join([self.text[self.at :], *blocks])
            self.at = self._counted = 0
        return bool(blocks)

    def find(self, pattern: re.Pattern[str], skip: int) -> re.Match[str] | None:
        """The next match within the size of a record, past the first few characters. The position stays."""
        while not (match := pattern.search(self.text, self.at + skip)):
            if self.ahead > MAX_RECORD or not self.more():
                break
        return match

    def skip_to(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move to the next match, however far off, or else to just before the end."""
        while not (match := pattern.search(self.text, self.at)):
            self.at = max(self.at, len(self.text) - _OVERLAP)
            if not self.more():
                return None
        self.at = match.start()
        return match
