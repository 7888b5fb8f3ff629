"""Texts with one list of terms for them all."""

from collections.abc import Sequence
from pathlib import Path

from termdex.errors import InputError
from termdex.training.corpora.files import read_rows
from termdex.training.example import Example
from termdex.training.matching import Matcher

_NAMES = ("terms.txt", "terms.tsv", "terms.csv")
_HEADERS = ("term", "terms", "keyword", "keywords", "label")


def list_in(folder: Path) -> Path | None:
    return next((file for file in sorted(folder.glob("*")) if file.name.lower() in _NAMES), None)


def label(examples: Sequence[Example], term_list: Path) -> set[str]:
    """Label the texts, in place, wherever they have a term of the list's first column. Returns the list."""
    entries = [row[0] for row in read_rows(term_list)]
    terms = set(entries[1:] if entries and entries[0].lower() in _HEADERS else entries)
    if not terms:
        raise InputError(f"{term_list} holds no terms: write one on each line")
    matchers = {language: Matcher(terms, language) for language in {example.language for example in examples}}
    for example in examples:
        example.spans, example.style, example.keywords = matchers[example.language].find(example.text), "list", []
    return terms
