"""JSON as lines, one record, a list or an API's page, read a record at a time."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from termdex.errors import InputError
from termdex.ingest.readers.json_records import decode_own, paper_from_json
from termdex.ingest.readers.limits import MAX_DEPTH, MAX_RECORD, TOO_DEEP, TOO_LARGE
from termdex.ingest.readers.source import Placed, Source, lines

# The keys under which APIs put their records.
_PAGE_KEYS = frozenset(
    "_source articles citedPaper citingPaper data docs documents entries entry hits items message papers publications "
    "recommendedPapers records response result resultList results search-results works".split()
)
_PAGE = re.compile(rf'"(?:{"|".join(_PAGE_KEYS)})"\s*:\s*(?:\{{|\[\s*[\]{{n])')
_SPACE = re.compile(r"[\s\ufeff\x1e]*")
_WHOLE_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)
# pandas writes NaN for a missing value.
_decode = json.JSONDecoder(parse_constant=lambda _: None, strict=False).raw_decode


def read(source: Source) -> Iterator[Placed]:
    head = source.head.lstrip()
    first, newline, _ = head.partition("\n")
    if head.startswith("[") and not (first.rstrip().endswith("]") and _WHOLE_LINE.search(head)):
        return _Walker(source, source.blocks()).records()
    if _WHOLE_LINE.search(head) and first.strip() != "{" and not first.rstrip().endswith("["):
        return read_lines(source)
    if not newline and not _PAGE.search(first):
        return read_lines(source)
    return _Walker(source, source.blocks()).records()


def read_lines(source: Source) -> Iterator[Placed]:
    for number, line in enumerate(lines(source.blocks()), 1):
        if len(line) > MAX_RECORD:
            yield source.reject(f"line {number}", TOO_LARGE, line[:1000])
            continue
        try:
            paper = None if source.columns else decode_own(line)
        except InputError as error:
            yield source.reject(f"line {number}", str(error), line)
            continue
        if paper:
            yield f"line {number}", paper
        else:
            yield from _Walker(source, iter(()), line, number).records()


class _BrokenError(Exception):
    """The text at the walker's position is not the JSON that should be there."""


class _Walker:
    """Steps through the lists and pages around records, and has the standard decoder read each record whole."""

    def __init__(self, source: Source, blocks: Iterator[str], text: str = "", line: int = 1) -> None:
        self._source = source
        self._blocks = blocks
        self._text = text
        self._one_line = text
        self._at = self._counted = 0
        self._line = line
        self._make = partial(paper_from_json, columns=source.columns)

    def records(self) -> Iterator[Placed]:
        try:
            while self._peek():
                yield from self._any(0)
                self._take(",")
        except _BrokenError as error:
            cause = str(error) if self._one_line else f"{error}; the rest of the file was not read"
            yield self._source.reject(self._place(), cause, self._one_line or self._text[self._at :][:10_000])

    def _any(self, depth: int) -> Iterator[Placed]:
        if depth > MAX_DEPTH:
            raise _BrokenError(TOO_DEEP)
        if self._take("["):
            yield from self._list(depth + 1)
        elif self._peek() == "{" and self._is_page():
            yield from self._page(depth + 1)
        else:
            place = self._place()
            value = self._value()
            if value is not None or not depth:
                yield self._source.record(place, self._make, value, lambda value: json.dumps(value, ensure_ascii=False))

    def _list(self, depth: int) -> Iterator[Placed]:
        while not self._take("]"):
            yield from self._any(depth)
            if not self._take(",") and self._peek() != "]":
                raise self._broken("a comma")

    def _page(self, depth: int) -> Iterator[Placed]:
        raise NotImplementedError

    def _is_page(self) -> bool:
        return False

    def _value(self) -> Any:
        while True:
            try:
                value, self._at = _decode(self._text, self._at)
                return value
            except RecursionError:
                raise _BrokenError(TOO_DEEP) from None
            except ValueError as error:
                if not self._more():
                    raise _BrokenError(f"not valid JSON: {error}") from None

    def _broken(self, wanted: str) -> _BrokenError:
        return _BrokenError(f"not valid JSON: expected {wanted}")

    def _peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._more():
                return self._text[self._at : self._at + 1]

    def _take(self, sign: str) -> bool:
        found = self._peek() == sign
        self._at += found
        return found

    def _more(self) -> bool:
        self._place()
        block = next(self._blocks, None)
        if block is not None:
            self._text, self._at, self._counted = self._text[self._at :] + block, 0, 0
        return block is not None

    def _place(self) -> str:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return f"line {self._line}"
