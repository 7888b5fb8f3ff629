"""One file's content as a stream of text, which every format but the spreadsheets reads from."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import IO, TypeVar

from termdex.errors import InputError
from termdex.ingest.readers.limits import MAX_RECORD
from termdex.paper import Deletion, Paper, Reject

Record = Paper | Deletion | Reject
# A record and its place in its file, such as "line 12".
Placed = tuple[str, Record]
Raw = TypeVar("Raw")

BLOCK = 1 << 16
# Stands for bytes that the encoding cannot read, so that only their own record is rejected. Unicode reserves it.
UNREADABLE = "\ufdd0"
codecs.register_error("termdex", lambda error: (UNREADABLE, error.end))  # type: ignore[attr-defined]

_NOT_ASCII = re.compile(rb"[\x80-\xff]|\A.?\0")
# Other Latin code pages differ from Windows-1252 in too few places to be told from it safely.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 gb18030 cp932 cp949".split()


class Source:
    """A file that is read once, from the start, after a look at its head."""

    def __init__(self, name: str, stream: IO[bytes], columns: Mapping[str, str], encoding: str | None) -> None:
        self.name = name
        self.columns = columns
        self.encoding = encoding
        self.start = stream.read(BLOCK)
        self.data = chain([self.start], iter(lambda: stream.read1(BLOCK), b""))  # type: ignore[attr-defined]
        self.has_unreadable = False
        self._rest = self._decoded()

    @cached_property
    def head(self) -> str:
        """The first lines, for recognising the format."""
        return next(self._rest).lstrip("\ufeff")

    def blocks(self) -> Iterator[str]:
        """The whole text in pieces, with every line ending as a line feed."""
        return chain([self.head], self._rest)

    def record(self, place: str, make: Callable[[Raw], Paper], raw: Raw, text: Callable[[Raw], str] = str) -> Placed:
        """The paper that `make` gives, or the reason that there is none."""
        try:
            return place, make(raw)
        except InputError as error:
            return self.reject(place, str(error), text(raw))

    def reject(self, place: str, cause: str, text: str = "") -> Placed:
        return place, Reject(self.name, place, cause, text.encode(errors="backslashreplace").decode())

    def _decoded(self) -> Iterator[str]:
        decoder = None
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for block in chain(self.data, [b""]):
            # Plain ASCII is the same in every candidate, so the choice waits for the first byte that matters.
            if decoder is None and (self.encoding or not block.isascii() or b"\0" in self.start[:2]):
                block += next(self.data, b"")
                self.encoding = self.encoding or self._encoding_of(block)
                decoder = codecs.getincrementaldecoder(self.encoding)("termdex")
            text = decoder.decode(block, final=not block) if decoder else block.decode()
            self.has_unreadable = self.has_unreadable or UNREADABLE in text
            yield newlines.decode(text, final=not block)

    def _encoding_of(self, block: bytes) -> str:
        import chardet

        first = next(_NOT_ASCII.finditer(block)).start()
        sample = block[max(0, first - 1000) :]
        found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=4000, compat_names=False)
        if not found["encoding"]:
            raise InputError(f"this is not a text file (it looks like {found['mime_type']})")
        return found["encoding"]


def lines(blocks: Iterator[str]) -> Iterator[str]:
    """The lines of a text, without their endings. One over the limit is cut just past it, so memory stays bounded."""
    pending: list[str] = []
    size = 0
    for block in blocks:
        first, *others = block.split("\n")
        if size <= MAX_RECORD:
            pending.append(first)
            size += len(first)
        if others:
            yield "".join(pending)
            pending = [others.pop()]
            size = len(pending[0])
            yield from others
    if size:
        yield "".join(pending)
