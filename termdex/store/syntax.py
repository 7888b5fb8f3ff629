"""The syntax of a query's text. Any text parses, and none of it reaches an engine's own query language."""

import re
import unicodedata
from typing import NamedTuple

from termdex.errors import InputError

MAX_LENGTH = 2_000
MAX_PHRASES = 100

_PIECE = re.compile(r'(-?)(?:["“”„«]([^"“”«»]*)["“”»]?|([^\s"“”„«»]+))')


class Clause(NamedTuple):
    """A paper's title or abstract has one of the phrases or, if `excluded`, none.

    A phrase is plain text for the store to split and stem: one word, "IL-6" or "heart failure".
    """

    phrases: list[str]
    excluded: bool


def parse(text: str) -> list[Clause]:
    """The clauses of a text, which must all hold. With none, every paper matches."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The query has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    clauses: list[Clause] = []
    operator = ""
    for minus, quoted, word in _PIECE.findall(text):
        phrase = quoted or word
        if word in ("AND", "OR", "NOT") and not minus:
            operator = word
        elif any(character.isalnum() for character in phrase):
            excluded = bool(minus) or operator == "NOT"
            if operator == "OR" and clauses and not excluded and not clauses[-1].excluded:
                clauses[-1].phrases.append(phrase)
            else:
                clauses.append(Clause([phrase], excluded))
            operator = ""
    if sum(len(clause.phrases) for clause in clauses) > MAX_PHRASES:
        raise InputError(f"The query has more than {MAX_PHRASES} words and phrases.")
    if not clauses and text.strip(' \t\n*"'):
        # A lone "OR" is a word to look for, and "???" must not match everything.
        return [Clause([text], excluded=False)]
    return clauses
