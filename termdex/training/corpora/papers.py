"""Papers in any format that `index` reads, labelled by their own keywords."""

from collections.abc import Iterator
from pathlib import Path

from termdex.errors import InputError
from termdex.ingest.cleaning import clean_paper, without_copyright
from termdex.ingest.readers import read
from termdex.paper import Paper, Reject
from termdex.tagging.language import language_of
from termdex.training.example import Example
from termdex.training.matching import Matcher


def read_papers(path: Path, split: str | None = None, language: str = "") -> Iterator[Example]:
    """An example for each paper, with or without keywords. `split` keeps those whose field of that name has it."""
    for paper in read([path]):
        if isinstance(paper, Reject):
            raise InputError(f"{paper.source}, {paper.place}: {paper.cause}")
        if isinstance(paper, Paper) and split in (None, paper.extra.get("split")):
            yield _example(paper, language)


def _example(paper: Paper, language: str) -> Example:
    clean_paper(paper)
    abstract = without_copyright(paper.abstract)
    language = language_of(language or paper.language, abstract or paper.title)
    # A thesis gives its abstract in two languages under one title, which must not be learned as the wrong one.
    foreign = abstract and language_of("", paper.title) != language and language_of("", abstract) == language
    title = "" if foreign and len(paper.title.split()) > 4 else paper.title
    text = f"{title}\n\n{abstract}"
    return Example(
        id=paper.id,
        text=text,
        language=language,
        spans=Matcher(paper.keywords, language).find(text),
        style="keywords",
        keywords=paper.keywords,
        group=paper.title.casefold() or paper.id,
    )
