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
# A form that is part of no entry.
_STOP = "\0"
_CACHED = 1 << 16


class Thesaurus:
    """Candidates are runs of pieces whose loose forms, run together, spell an entry's; the key then decides.

    The time for a text does not grow with the list, and an entry is keyed only once a text comes close to it.
    """

    def __init__(self, entries: Iterable[str], language: str) -> None:
        self._language = language
        self._form = lru_cache(_CACHED)(lambda piece: loose_form(piece, language) or _STOP)
        self._key = lru_cache(_CACHED)(self._checked_key)
        # What only begins an entry is here too, with no entries.
        self._entries: dict[str, tuple[str, ...]] = {}
        parts = cache(lambda piece: (form := loose_form(piece, language), first_part(form)))
        for entry in entries:
            spelt = ""
            for form, part in map(parts, _PIECE.findall(entry)):
                # A text may write "non-linear" where the entry has "nonlinear".
                if part:
                    self._entries.setdefault(spelt + part, ())
                spelt += form
                self._entries.setdefault(spelt, ())
            self._entries[spelt] = (*self._entries.get(spelt, ()), entry)

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """The key, start and end of each mention, nested ones too, in order."""
        parts = _PIECE.split(text)
        forms = [*map(self._form, parts[1::2]), _STOP]
        known, ends = self._entries, None
        for first in compress(count(), map(known.__contains__, forms)):
            last, spelt = first, forms[first]
            while spelt in known:
                if known[spelt]:
                    ends = ends or list(accumulate(map(len, parts)))
                    start, end = ends[2 * first], ends[2 * last + 1]
                    following = text[end : end + 1]
                    if following == ")" and text.count("(", start, end) > text.count(")", start, end):
                        end += 1
                    whole = not following.isalnum() and not text[start - 1 : start].isalnum()
                    if whole and (key := self._key(text[start:end], spelt)):
                        yield key, start, end
                last += 1
                spelt += forms[last]

    def _checked_key(self, written: str, spelt: str) -> str:
        """The key of a candidate, or nothing if it only looks like the entries that are spelt so."""
        key = term_key(written, self._language)
        for entry in self._entries[spelt]:
            same = term_key(entry, self._language) == key and (_BREAK.search(entry) or not _BREAK.search(written))
            # "CAN" is no "can".
            if same and (written.startswith(entry) or not _SHORT_ACRONYM.fullmatch(entry)):
                return key
        return ""
