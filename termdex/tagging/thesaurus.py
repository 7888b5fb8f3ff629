"""Finds the entries of a large term list in a text, in any spelling that has the entry's key."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, compress, count

from termdex.tagging.keys import loose_form, term_key
from termdex.tagging.spelling import first_part

_PIECE = re.compile(r"([^\W_][^\W\d_]*+(?:[\u0300-\u036f]++[^\W\d_]*+)*+(?:['’][sS]\b|[+#]++(?!\w))?)")
_BREAK = re.compile(r"[.,;:!?]\s|\n\s*\n")
_SHORT_ACRONYM = re.compile(r"[A-Z]{1,4}")


class Thesaurus:
    """Candidates are runs of pieces whose loose forms, run together, spell an entry's; the key then decides.

    The time for a text does not grow with the list, and an entry is keyed only once a text comes close to it.
    """

    def __init__(self, entries: Iterable[str], language: str) -> None:
        self._language = language
        self._entries: dict[str, list[str]] = {}
        self._beginnings: set[str] = set()
        self._form = lru_cache(1 << 16)(lambda piece: loose_form(piece, language))
        parts = cache(lambda piece: (form := loose_form(piece, language), first_part(form)))
        for entry in entries:
            spelt = ""
            for form, part in map(parts, _PIECE.findall(entry)):
                # A text may write "non-linear" where the entry has "nonlinear".
                self._beginnings.update((spelt + part, spelt + form))
                spelt += form
            self._entries.setdefault(spelt, []).append(entry)
        self._beginnings.discard("")

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """The key, start and end of each mention, nested ones too, in order."""
        parts = _PIECE.split(text)
        forms = list(map(self._form, parts[1::2]))
        beginnings, entries, ends = self._beginnings, self._entries, None
        for first in compress(count(), map(beginnings.__contains__, forms)):
            spelt = ""
            for last in range(first, len(forms)):
                spelt += forms[last]
                if spelt not in beginnings or not forms[last]:
                    break
                if spelt in entries:
                    ends = ends or list(accumulate(map(len, parts)))
                    if found := self._mention(text, ends[2 * first], ends[2 * last + 1], entries[spelt]):
                        yield found

    def _mention(self, text: str, start: int, end: int, entries: list[str]) -> tuple[str, int, int] | None:
        if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
            return None
        written = text[start:end]
        if text[end : end + 1] == ")" and written.count("(") > written.count(")"):
            written += ")"
        key = term_key(written, self._language)
        for entry in entries:
            if term_key(entry, self._language) != key or (_BREAK.search(written) and not _BREAK.search(entry)):
                continue
            # "CAN" is no "can".
            if written.startswith(entry) or not _SHORT_ACRONYM.fullmatch(entry):
                return key, start, start + len(written)
        return None
