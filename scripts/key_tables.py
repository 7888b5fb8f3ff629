"""Derives the tables in termdex/tagging/tables from open dictionaries; the README there says how to run it.

A table is the few rules, by ending or for one word, that give the right form for every word of its dictionary.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from dictionaries import Forms, dutch, english, french
from wordfreq import get_frequency_dict

from termdex.tagging.folding import without_accents
from termdex.tagging.inflection import LONGEST_ENDING, SHORT, TABLES

# How many letters to cut from a word, and what to add.
Change = tuple[int, str]
KEEP: Change = (0, "")

# A rule by ending needs this many words behind it, or one word that is long enough to end compounds.
SUPPORT = 4
COMPOUNDING = 6


def rules(ordinary: Forms, exceptions: Forms) -> Iterator[str]:
    forms = ordinary | exceptions
    changes = {word: _change(word, base) for word, base in forms.items() if len(word) > SHORT}
    yield from (f"{word} {base}" for word, base in forms.items() if len(word) <= SHORT and word != base)
    yield from _rules_under("", KEEP, changes, exceptions)


def _change(word: str, base: str) -> Change:
    shared = max(length for length in range(len(word) + 1) if word[:length] == base[:length])
    return len(word) - shared, base[shared:]


def _rules_under(ending: str, inherited: Change, changes: dict[str, Change], exceptions: Forms) -> Iterator[str]:
    """The rules for words with this ending, given what shorter endings do to them."""

    def changed(change: Change) -> str:
        return ending[: len(ending) - change[0]] + change[1]

    own = changes.pop(ending, None)
    votes = Counter(change for word, change in changes.items() if word not in exceptions and change[0] <= len(ending))
    best = max(sorted(votes), key=votes.__getitem__, default=inherited)
    if own and len(ending) >= COMPOUNDING and ending not in exceptions and votes[own] >= votes[best]:
        best = own
    # Unknown words in -a and -i are more often names than Latin plurals.
    elif votes[best] < max(SUPPORT, 2 * votes[inherited]) or ending.endswith(("a", "i", "ics")):
        best = inherited
    # An unknown word in -ics is a field, such as spintronics.
    best = KEEP if ending == "ics" else inherited if len(ending) > LONGEST_ENDING else best
    if best != inherited:
        yield f"-{ending} -{changed(best)}"
    if own and own != best:
        yield f"{ending} {changed(own)}"
    longer: dict[str, dict[str, Change]] = defaultdict(dict)
    for word, change in changes.items():
        longer[word[-len(ending) - 1 :]][word] = change
    for longer_ending, group in longer.items():
        yield from _rules_under(longer_ending, best, group, exceptions)


def accented(words: Forms, verbs: set[str], language: str) -> list[str]:
    """The common singulars whose spelling without accents is no word; of two alike, the commoner."""
    frequency = get_frequency_dict(language)
    common = [word for word, base in words.items() if word == base and frequency.get(word, 0) > 5e-8]
    by_bare = {without_accents(word): word for word in sorted(common, key=lambda word: (frequency[word], word))}
    by_bare |= {"gene": "gène"} if language == "fr" else {}  # in science it outnumbers "gêne"
    return [
        word
        for bare, word in by_bare.items()
        if len(bare) > 3 and bare.isascii() and not (bare in words or bare in verbs)
    ]


def main(share: Path) -> None:
    def attested(forms: Forms, language: str, least: float = 0) -> Forms:
        frequency = get_frequency_dict(language)
        return {
            word: base for word, base in forms.items() if max(frequency.get(word, 0), frequency.get(base, 0)) > least
        }

    en_number, en_exceptions = english(share / "wordnet")
    fr_number, fr_gender, fr_names, fr_verbs = french(share / "hunspell/fr")
    nl_number, nl_agreement, nl_alone, nl_names = dutch(share / "hunspell/nl")
    # French and Dutch papers borrow English terms.
    borrowed = {word for word, base in (en_number | en_exceptions).items() if word == base and word[-1] == "s"}

    def foreign(names: set[str], native: Forms, language: str) -> Forms:
        return attested({word: word for word in (names | borrowed) - native.keys()}, language, 1e-7)

    def mostly_english(language: str) -> Forms:
        """A typed term is looked up in every language, and "Plane" must not find "plan"."""
        here, there = get_frequency_dict(language), get_frequency_dict("en")
        words = (word for word, base in (en_number | en_exceptions).items() if word == base)
        return {word: word for word in words if there.get(word, 0) > max(2e-7, 2 * here.get(word, 0))}

    tables = {
        "en-number": rules(en_number, en_exceptions),
        "fr-number": rules(fr_number, foreign(fr_names, fr_number, "fr")),
        "fr-gender": rules(attested(fr_gender, "fr"), mostly_english("fr")),
        "fr-accents": accented(fr_number, fr_verbs, "fr"),
        "nl-number": rules(attested(nl_number, "nl"), foreign(nl_names, nl_number, "nl") | mostly_english("nl")),
        "nl-agreement": rules(attested(nl_agreement, "nl"), {}),
        "nl-adjective": rules(attested(nl_alone, "nl"), mostly_english("nl")),
        "nl-accents": accented(nl_number, set(), "nl"),
    }
    for name, lines in tables.items():
        (TABLES / f"{name}.txt").write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
