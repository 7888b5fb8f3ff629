"""Texts with one list of terms for them all."""

from collections.abc import Sequence
from pathlib import Path

from termdex.errors import InputError
from termdex.training.corpora.files import read_rows
from termdex.training.example import Example
from termdex.training.matching import Matcher

_NAMES = ("terms.txt", "terms.tsv", "terms.csv")
_HEADERS = ("term", "terms", "keyword", "keywords")


def list_in(folder: Path) -> Path | None:
    return next((file for file in sorted(folder.glob("*")) if file.name.lower() in _NAMES), None)


def label(examples: Sequence[Example], term_list: Path) -> set[str]:
    """Label the texts, in place, wherever they have a term of the list. Returns the list."""
    terms = {entry for entry in _term_column(read_rows(term_list)) if any(map(str.isalpha, entry))}
    if not terms:
        raise InputError(f"{term_list} holds no terms: write one on each line")
    matchers = {language: Matcher(terms, language) for language in {example.language for example in examples}}
    for example in examples:
        example.spans, example.style, example.keywords = matchers[example.language].find(example.text), "list", []
    return terms


def _term_column(rows: list[list[str]]) -> list[str]:
    """The cells under a header such as "Term", or else the first column. In a table, a title may precede the header."""
    for number, row in enumerate(rows[:5]):
        for column, cell in enumerate(row):
            if cell.lower() in _HEADERS and (number == 0 or len(row) > 1):
                return [below[column] for below in rows[number + 1 :] if column < len(below)]
    return [row[0] for row in rows]
