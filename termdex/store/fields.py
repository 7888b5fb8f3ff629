"""What both stores index of a paper's terms, and what a user's spelling is looked up as."""

from collections.abc import Sequence

from termdex.paper import Term

# A paper's best terms are its topics. A word that many papers use and few are about is generic.
TOPICS = 5

SEPARATOR = "\t"


def topics(terms: Sequence[Term]) -> list[str]:
    """The values of the `topics` field: the keys that a paper is about."""
    return [term.key for term in terms[:TOPICS]]


def abbreviations(terms: Sequence[Term]) -> list[str]:
    """The values of the `abbreviations` field: a short form and its long form's key, to be found by prefix."""
    return [abbreviation_prefix(short) + term.key for term in terms for short in term.abbreviations]


def abbreviation_prefix(short: str) -> str:
    """The same for CNN, CNNs, C.N.N. and cnn."""
    letters = "".join(character for character in short if character.isalnum() or character in "+#*")
    if letters[-2:-1].isupper():
        letters = letters.removesuffix("s")
    return letters.casefold() + SEPARATOR


def keys_of(*terms: str) -> list[str]:
    """The keys that terms in a filter stand for. A key from a facet always stands for itself."""
    from termdex.tagging.keys import possible_keys

    return list(dict.fromkeys(key for term in terms for key in (term, *possible_keys(term))))
