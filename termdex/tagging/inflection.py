"""Dictionary forms of words, from the tables that scripts/key_tables.py derives."""

import unicodedata
from functools import cache
from pathlib import Path

from termdex.tagging.folding import without_accents

TABLES = Path(__file__).parent / "tables"

# Words this short are changed only when a table lists them whole: most unknown ones are acronyms (SARS, CNS, GWAS).
SHORT = 4
LONGEST_ENDING = 20


def base_form(word: str, table: str) -> str:
    """A lower-case word after the table's rule for the word itself, or else for its longest ending."""
    words, endings, last_letters = _rules(table)
    if word in words or len(word) <= SHORT or word[-1] not in last_letters:
        return words.get(word, word)
    for start in range(max(len(word) - LONGEST_ENDING, 0), len(word)):
        if word[start:] in endings:
            return word[:start] + endings[word[start:]]
    return word


def with_accents(word: str, language: str) -> str:
    """Restore the accents that capitals and keyboards lose, where the word does not exist without them."""
    accented = _accented(language).get(without_accents(word), word)
    return accented if word.isascii() or word[1:] == accented[1:] else word


@cache
def _rules(table: str) -> tuple[dict[str, str], dict[str, str], set[str]]:
    cells = (TABLES / f"{table}.txt").read_text("utf-8").split()
    rules = list(zip(cells[::2], cells[1::2], strict=True))
    endings = {old[1:]: new[1:] for old, new in rules if old[0] == "-"}
    return {old: new for old, new in rules if old[0] != "-"}, endings, {ending[-1] for ending in endings}


@cache
def _accented(language: str) -> dict[str, str]:
    text = (TABLES / f"{language}-accents.txt").read_text("utf-8")
    bare = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
    return dict(zip(bare.split(), text.split(), strict=True))
