"""What both stores index of a paper's terms."""

from collections.abc import Sequence

from termdex.paper import Term

# A paper's best terms are its topics. A word that many papers use and few are about is generic.
TOPICS = 5

SEPARATOR = "\t"


def topics(terms: Sequence[Term]) -> list[str]:
    """The values of the `topics` field: the keys that a paper is about."""
    return [term.key for term in terms[:TOPICS]]


def aliases(terms: Sequence[Term]) -> list[str]:
    """The values of the `aliases` field: keys that the curator's rules turned into one of the paper's keys."""
    return [alias for term in terms for alias in term.aliases]


def abbreviations(terms: Sequence[Term]) -> list[str]:
    """The values of the `abbreviations` field: a short form and its long form's key, to be found by prefix."""
    return [abbreviation_prefix(short) + term.key for term in terms for short in term.abbreviations]


def abbreviation_prefix(short: str) -> str:
    """The same for CNN, CNNs, C.N.N. and cnn."""
    letters = "".join(character for character in short if character.isalnum() or character in "+#*")
    if letters[-2:-1].isupper():
        letters = letters.removesuffix("s")
    return letters.casefold() + SEPARATOR
