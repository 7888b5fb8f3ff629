"""Reads labelled texts, in whichever layout they come."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from termdex.errors import InputError
from termdex.ingest.readers import read
from termdex.ingest.readers.files import files_at
from termdex.tagging.language import language_of
from termdex.training.corpora import acter, brat, coastterm, iob, rdtec, term_lists
from termdex.training.corpora.files import files_under
from termdex.training.corpora.papers import paper_examples
from termdex.training.example import Example, Span


class Corpus(Struct):
    """Examples that are scored together. `term_lists` holds the terms of all of them, by the name of the measure."""

    name: str
    examples: list[Example]
    term_lists: dict[str, set[str]] = {}


class Reading(Struct, kw_only=True):
    """How to read data. `terms` is a term list that labels the texts; the last three go to the readers of papers."""

    split: str | None = None
    language: str = ""
    terms: Path | None = None
    say: Callable[[str], None] = warnings.warn
    format: str | None = None
    columns: dict[str, str] | None = None
    encoding: str | None = None


def read_examples(path: Path, **how: Any) -> list[Example]:
    """The examples of a corpus folder or a file. The keyword arguments are those of `Reading`."""
    return [example for corpus in read_corpora(path, Reading(**how)) for example in corpus.examples]


def read_corpora(path: Path, how: Reading) -> list[Corpus]:
    """One corpus, or one for each ACTER domain."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not how.terms and (domains := acter.domains(path)):
        return [_acter_corpus(domain) for domain in domains]
    # A card may be shared, so it names no whole path.
    name = "/".join(path.resolve().parts[-2:]) if path.is_dir() else path.name
    corpus = Corpus(name if how.split is None else f"{name} ({how.split})", [])
    terms = how.terms or term_lists.list_in(path)
    corpus.examples = list(_papers(path, how, terms) if terms else _labelled(path, how))
    if not corpus.examples:
        raise InputError(f"{path} holds no texts")
    if terms:
        corpus.term_lists["term list"] = term_lists.label(corpus.examples, terms)
    return [corpus]


def _acter_corpus(domain: Path) -> Corpus:
    lists = {
        "term list with entities": acter.term_list(domain),
        "term list without entities": acter.term_list(domain, named_entities=False),
    }
    return Corpus(f"ACTER {domain.parent.name} {domain.name}", list(acter.read_domain(domain)), lists)


def _labelled(path: Path, how: Reading) -> Iterator[Example]:
    if files := coastterm.human_files(path):
        yield from map(coastterm.read_abstract, files)
    elif files := files_under(path, ".ann"):
        for file in files:
            yield _example(file.stem, *brat.read_document(file), "brat", how)
    elif files := rdtec.annotated_files(path):
        yield from map(rdtec.read_abstract, files)
    elif not how.format and (files := list(filter(iob.is_iob, files_under(path, *iob.SUFFIXES)))):
        for file in files:
            for number, (text, spans) in enumerate(iob.read_texts(file), 1):
                yield _example(f"{file.stem}:{number}", text, spans, "iob", how)
    else:
        yield from _papers(path, how)


def _papers(path: Path, how: Reading, term_list: Path | None = None) -> Iterator[Example]:
    files = [file for file in files_at(path) if not (term_list and file.samefile(term_list))]
    records = read(files, format=how.format, columns=how.columns, encoding=how.encoding)
    return paper_examples(records, how.split, how.language, how.say)


def _example(name: str, text: str, spans: list[Span], style: str, how: Reading) -> Example:
    return Example(id=name, text=text, language=language_of(how.language, text), spans=spans, style=style)
