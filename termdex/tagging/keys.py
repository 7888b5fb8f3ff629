"""One readable key for all spellings of a term."""

# Part of `tagged_with`: raise it whenever a term would get another key.
VERSION = 1


def term_key(term: str, language: str) -> str:
    """The key of a term as a paper in this language writes it."""
    return " ".join(term.lower().split())


def possible_keys(term: str) -> list[str]:
    """The keys that a term typed by a user may have, whatever its language."""
    return [term_key(term, "en")]
