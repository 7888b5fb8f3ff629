"""Removes the differences of spelling that carry no meaning: case, accents, hyphens, quotes and Unicode forms."""

import re
import unicodedata

FUNCTION_WORDS = frozenset(
    """a an and as at by for from in into of on or the to with
    à au aux avec d d' dans de des du en et l l' la le les par pour sur un une
    aan bij een het met op van voor""".split()  # noqa: SIM905
)

_DASHES = dict.fromkeys("‐‑‒–—―−⁻_", "-")
_APOSTROPHES = dict.fromkeys("’‘ʼ`´′", "'")
_IGNORED = dict.fromkeys('\u00ad\u200b\u200c\u200d\u2060\ufeff™®©"“”„«»$', "")
_LIGATURES = {"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE"}
_TABLE = str.maketrans(_DASHES | _APOSTROPHES | _IGNORED | _LIGATURES)
# Only on Latin letters: the marks of й and ≠ are no accents.
_ACCENTS = re.compile("(?<=[a-zA-Z])[\u0300-\u036f]+")


def normalize(text: str) -> str:
    """The text with one form of each character, one kind of dash and apostrophe, and no quotation marks."""
    return unicodedata.normalize("NFKC", text.translate(_TABLE))


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def fold(text: str) -> str:
    """The text in lower case, with no accents, and with single spaces for hyphens and dashes."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return " ".join(without_accents(normalize(text).casefold()).replace("-", " ").split())
