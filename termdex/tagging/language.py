"""A paper's language: the record's own, else detected."""

import re

import pycld2

# Short technical text gives the detector too little to go on, and most of it is English.
FALLBACK = "en"

_CODES = {name.lower(): code.partition("-")[0] for name, code in pycld2.LANGUAGES if len(code.partition("-")[0]) == 2}
_CODES |= {"iw": "he", "hebrew": "he"}
# ISO 639-2 codes and native names, as catalogues write them.
_ALIASES = (
    "en eng anglais engels|fr fre fra français francais frans|nl dut nld nederlands néerlandais flemish|"
    "de ger deu deutsch|es spa español|it ita italiano|pt por português|ru rus|zh chi zho|ja jpn|ko kor|pl pol|"
    "cs cze ces|sk slo slk|sl slv|hr hrv|sr srp|bg bul|ro rum ron|hu hun|fi fin|sv swe|da dan|no nor|is ice isl|"
    "el gre ell|tr tur|uk ukr|ar ara|he heb|fa per fas|hi hin|id ind|th tha|vi vie|ca cat|lt lit|lv lav|et est|"
    "la lat|af afr"
)
_CODES |= {alias: names.split()[0] for names in _ALIASES.split("|") for alias in names.split()}
_KNOWN = frozenset(_CODES.values())
_FIRST_WORD = re.compile(r"[^\W\d_]+")
# The detector refuses control characters and unassigned code points.
_NOT_WORDS = re.compile(r"[^\w .,'’\u0300-\u1fff]+")


def language_of(declared: str, text: str) -> str:
    """The ISO 639-1 code for a declared language, or else for the text."""
    return language_code(declared) or _detect(text[:1000])


def language_code(declared: str) -> str:
    """The ISO 639-1 code for "fr", "fre", "French" or "fr-CA"; empty for what names no language."""
    if declared in _KNOWN:
        return declared
    name = _FIRST_WORD.search(declared.lower())
    return "" if not name else name[0] if name[0] in _KNOWN else _CODES.get(name[0], "")


def _detect(text: str) -> str:
    readable = text if text.isprintable() else _NOT_WORDS.sub(" ", text)
    reliable, _, guesses = pycld2.detect(readable, isPlainText=True)
    if not reliable:
        guesses = pycld2.detect(readable, isPlainText=True, bestEffort=True)[2]
    code = _CODES.get(guesses[0][0].lower(), FALLBACK)
    return code if reliable or code in ("fr", "nl") or not readable[:1].isascii() else FALLBACK
