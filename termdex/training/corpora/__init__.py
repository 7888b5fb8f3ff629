"""Reads labelled texts, in whichever layout they come."""

from collections.abc import Iterator
from pathlib import Path

from termdex.errors import InputError
from termdex.training.corpora import acter, brat, coastterm, rdtec
from termdex.training.corpora.files import files_under
from termdex.training.example import Example


def read_examples(path: Path, *, split: str | None = None, language: str = "") -> list[Example]:
    """The examples of a corpus folder or a file of papers."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    return list(_read(path, split, language))


def _read(path: Path, split: str | None, language: str) -> Iterator[Example]:
    if domains := acter.domains(path):
        for domain in domains:
            yield from acter.read_domain(domain)
    elif files := coastterm.human_files(path):
        yield from map(coastterm.read_abstract, files)
    elif files := files_under(path, ".ann"):
        for file in files:
            text, spans = brat.read_document(file)
            yield Example(id=file.stem, text=text, language=language or "en", spans=spans, style="brat")
    elif files := rdtec.annotated_files(path):
        yield from map(rdtec.read_abstract, files)
    else:
        from termdex.training.corpora.papers import read_papers

        yield from read_papers(path, split, language)
