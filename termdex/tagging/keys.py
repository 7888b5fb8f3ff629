"""One readable key for all spellings of a term.

Keys depend on this package's own rules and tables alone, so upgrading a library never changes them.
"""

import re
from functools import lru_cache

from termdex.tagging.folding import FUNCTION_WORDS, without_accents
from termdex.tagging.inflection import SHORT, base_form, with_accents
from termdex.tagging.memo import memoised
from termdex.tagging.spelling import CLASHING, joined, may_join, spelt_words

# Part of `tagged_with`: raise it whenever a term would get another key.
VERSION = 1

LANGUAGES = ("en", "fr", "nl")

_CACHED = 1 << 15
_SHORT_PLURAL = re.compile(rf"\b[a-z]{{2,{SHORT - 1}}}s$")
_AGREEMENT = {"fr": "fr-gender", "nl": "nl-agreement"}
_FRENCH_PLURAL_ARTICLES = ("aux", "des", "les")
# Dutch nouns that end so take "de", and their adjectives end in -e whatever their number.
_DUTCH_COMMON_GENDER = re.compile(r"(?:ie|ing|heid|teit|iek|tuur|ica|se|de|ziekte|cel|zorg|stof|wet|ist|ënt|tor)$")


def term_key(term: str, language: str) -> str:
    """The key of a term as a paper in this language writes it."""
    # Most phrases are new, but their words are not, and in English each word's key seldom depends on the next.
    if language == "en" and (parts := list(map(_lone_english_key, term.split()))) and all(parts):
        return " ".join(parts)
    return _key(term, language)


@memoised
def _lone_english_key(chunk: str) -> str:
    """Empty if the chunk's key could change with its neighbours."""
    words = [_settled(word, "en-number") for word in spelt_words(chunk, "en")]
    return "" if any(map(may_join, words)) or _clashing(chunk) else " ".join(words)


def _clashing(term: str) -> str:
    acronym = term.replace("Aids", "AIDS").replace(".", "").removesuffix("s")
    return acronym if acronym in CLASHING else ""


@lru_cache(_CACHED)
def _key(term: str, language: str) -> str:
    if acronym := _clashing(term):
        return acronym
    words = _keyed_words(term, language)
    if language == "nl":
        _undo_dutch_agreement(words)
    elif language == "fr" and len(words) == 1:
        # Beside its noun an adjective has only one gender, which stays so that the key reads well.
        return _settled(words[0], "fr-gender")
    return " ".join(words) or term.strip()


def _keyed_words(text: str, language: str) -> list[str]:
    """The words of a key, before any step that needs the whole term."""
    words: list[str] = []
    plural = False
    for chunk in text.split():
        for word, singular in _words(chunk, language):
            # "Traitement des eaux usées" has no singular that is French.
            if language == "fr" and word in FUNCTION_WORDS:
                plural = word in _FRENCH_PLURAL_ARTICLES
            if words and (compound := joined(words[-1], singular)):
                words[-1:] = compound.split()
            else:
                words.append(word if plural else singular)
    return words


def possible_keys(term: str) -> list[str]:
    """The keys that a term typed by a user may have, whatever its language. The first is the text as typed."""
    term = " ".join(term.split())
    keys = [term, *(term_key(term, language) for language in (*LANGUAGES, ""))]
    if not term.isupper():
        # Without capitals there is no telling "aids" from "AIDS", or "gnns" from "GNNs".
        keys += [key.upper() for key in keys if key.upper() in CLASHING]
        keys.append(term_key(re.sub(r"(?i)\baids\b", "AIDS", term), "en"))
        if term.islower() and _SHORT_PLURAL.search(keys[1]):
            keys.append(keys[1][:-1])
    return list(dict.fromkeys(keys))


def loose_form(word: str, language: str) -> str:
    """What a word comes to in every term that holds it, whatever its neighbours. Not for reading."""
    form = "".join(singular for _, singular in _words.__wrapped__(word.replace("AIDS", "aids"), language))
    return without_accents(base_form(form, _AGREEMENT[language]) if language in _AGREEMENT else form)


@lru_cache(_CACHED)
def _words(chunk: str, language: str) -> tuple[tuple[str, str], ...]:
    """Each word of a run of characters between spaces, as written and in the singular."""
    words = spelt_words(chunk, language)
    if language in ("fr", "nl"):
        words = [with_accents(word, language) for word in words]
        return tuple((word, with_accents(_settled(word, f"{language}-number"), language)) for word in words)
    return tuple((word, _settled(word, "en-number") if language == "en" else word) for word in words)


def _settled(word: str, table: str) -> str:
    """Apply a table twice, so that a singular that looks like a plural still gets the key of its plural."""
    base = base_form(word, table) if word[-2:].isalpha() else word
    return word if base == word else base_form(base, table)


def _undo_dutch_agreement(words: list[str]) -> None:
    """Give "neuraal netwerk" for "neurale netwerk", but leave "kunstmatige intelligentie" as it is."""
    if len(words) == 1:
        words[0] = _settled(words[0], "nl-adjective")
    noun = ""
    for index in reversed(range(len(words))):
        if words[index] in FUNCTION_WORDS and words[index] != "en":
            noun = ""
        elif not noun:
            noun = words[index]
        elif not _DUTCH_COMMON_GENDER.search(noun):
            words[index] = _settled(words[index], "nl-agreement")
