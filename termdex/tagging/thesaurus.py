"""Finds the entries of a large term list in a text, in any spelling that has the entry's key."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, compress, count

from termdex.tagging.keys import loose_form, term_key
from termdex.tagging.spelling import first_part

# A digit or a Greek letter starts a new piece, as a hyphen before it would.
_LETTERS = r"[^\W\d_α-ω¹²³⁰-₉]*+"
_PIECE = re.compile(
    rf"([^\W_][a-z]*+(?:(?= )|{_LETTERS}(?:[\u0300-\u036f]++{_LETTERS})*+(?:['’][sS]\b|[+#]++(?!\w))?))"
)
# Punctuation that ends a term, which the dot of "E. coli" does not.
_BREAK = re.compile(r"[.,;:!?](?!(?<=\b\w\.) [a-z])\s|\n\s*\n")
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
        self._key = lru_cache(1 << 16)(self._checked_key)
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
                    if found := self._mention(text, ends[2 * first], ends[2 * last + 1], spelt):
                        yield found

    def _mention(self, text: str, start: int, end: int, spelt: str) -> tuple[str, int, int] | None:
        following = text[end : end + 1]
        if following.isalnum() or text[start - 1 : start].isalnum():
            return None
        if following == ")" and text.count("(", start, end) > text.count(")", start, end):
            end += 1
        key = self._key(text[start:end], spelt)
        return (key, start, end) if key else None

    def _checked_key(self, written: str, spelt: str) -> str:
        """The key of a candidate, or nothing if it only looks like the entries that are spelt so."""
        key = term_key(written, self._language)
        for entry in self._entries[spelt]:
            same = term_key(entry, self._language) == key and (_BREAK.search(entry) or not _BREAK.search(written))
            # "CAN" is no "can".
            if same and (written.startswith(entry) or not _SHORT_ACRONYM.fullmatch(entry)):
                return key
        return ""
