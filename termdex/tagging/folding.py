"""Removes the differences of spelling that carry no meaning: case, accents, hyphens, quotes and Unicode forms."""

import re
import unicodedata

FUNCTION_WORDS = frozenset(
    """a an and as at by for from in into of on or the to with
    au aux d dans de des du en et l la le les par pour sur un une
    aan bij een het met op van voor""".split()  # noqa: SIM905
)

_SEPARATORS = dict.fromkeys("-‐‑‒–—―−_", " ")
_APOSTROPHES = dict.fromkeys("’‘ʼ`´′", "'")
_INVISIBLE = dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
_LIGATURES = {"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE"}
_TABLE = str.maketrans(_SEPARATORS | _APOSTROPHES | _INVISIBLE | _LIGATURES)
_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """The text in lower case, with no accents, and with single spaces for hyphens and dashes."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return " ".join(_ACCENTS.sub("", unicodedata.normalize("NFKD", text.translate(_TABLE))).lower().split())
