"""The one cleaner: from text as publishers and databases mark it up to text as people read it."""

import re

from termdex.ingest.cleaning.characters import entities, invisibles, letters, spaces
from termdex.ingest.cleaning.edits import Cleaned, Edit, Undo, apply
from termdex.ingest.cleaning.notices import is_placeholder, without_copyright
from termdex.ingest.cleaning.tags import tags
from termdex.ingest.cleaning.tex import punctuation, tex
from termdex.paper import Paper

__all__ = ["VERSION", "Cleaned", "clean", "clean_paper", "clean_with_offsets", "is_placeholder", "without_copyright"]

# Part of `tagged_with`: raise it whenever a text would be cleaned differently.
VERSION = 1

_PASSES = (invisibles, tags, entities, tex, punctuation, letters, spaces)
# Real text settles in two or three rounds. Markup nested to outlast these loses the characters that make it markup.
_ROUNDS = 8
_MARKUP = re.compile("[<&\\\\{`~\u0300-\u036f]")


def clean(text: str) -> str:
    """The text without markup. Cleaning it again changes nothing."""
    return _cleaned(text, [])


def clean_with_offsets(text: str) -> Cleaned:
    """The same text as `clean` gives, with a way back to offsets in the raw text."""
    history: list[list[Edit]] = []
    return Cleaned(_cleaned(text, history), [Undo(edits) for edits in history])


def clean_paper(paper: Paper) -> None:
    """Clean the title and the abstract, in place."""
    paper.title = clean(paper.title)
    abstract = clean(paper.abstract)
    paper.abstract = "" if is_placeholder(abstract) else abstract


def _cleaned(text: str, history: list[list[Edit]]) -> str:
    """Go round the passes until none finds anything, since one kind of markup can hide another."""
    turn = quiet = 0
    while quiet < len(_PASSES):
        edits = _PASSES[turn % len(_PASSES)](text)
        turn += 1
        if turn == _ROUNDS * len(_PASSES):
            edits = [(*match.span(), " ") for match in _MARKUP.finditer(text)] or edits
        if edits:
            history.append(edits)
            text = apply(text, edits)
        quiet = 0 if edits else quiet + 1
    return text
