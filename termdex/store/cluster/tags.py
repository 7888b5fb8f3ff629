"""The `termdex` object of a document, and how another application's document is read as a paper.

The store, `retag` and the service behind the ingest processor all build the object here, so they agree on it.
"""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from msgspec import UNSET, Struct

from termdex.paper import Paper, Term
from termdex.store import fields

LOTS = 4096


class Tags(Struct, gc=False, forbid_unknown_fields=True):
    """Every field is always written, since an update merges this object into the one before it.

    `lot` is as good as a random number below `LOTS`, so a range of lots is a fair sample of the papers.
    """

    keys: list[str] = []
    topics: list[str] = []
    abbreviations: list[str] = []
    aliases: list[str] = []
    terms: list[Term] = []
    model_terms: list[Term] | None = None
    language: str = ""
    tagged_with: str = ""
    text_hash: str = ""
    lot: int = 0


def restore(paper: Paper, terms: list[Term], model_terms: list[Term] | None, tagged_with: str) -> None:
    paper.terms, paper.tagged_with = terms, tagged_with
    paper.model_terms = UNSET if model_terms is None else model_terms


def tags_of(paper: Paper) -> Tags:
    digest = text_hash(paper)
    return Tags(
        keys=[term.key for term in paper.terms],
        topics=fields.topics(paper.terms),
        abbreviations=fields.abbreviations(paper.terms),
        aliases=fields.aliases(paper.terms),
        terms=paper.terms,
        model_terms=None if paper.model_terms is UNSET else paper.model_terms,
        language=paper.language,
        tagged_with=paper.tagged_with,
        text_hash=digest,
        lot=int(digest, 16) % LOTS,
    )


def text_hash(paper: Paper) -> str:
    return blake2b(f"{paper.title}\0{paper.abstract}".encode(), digest_size=8).hexdigest()


class TextFields(Struct):
    """Where documents hold their text: for each part, one dotted path or several."""

    title: str | list[str] = "title"
    abstract: str | list[str] = "abstract"
    language: str | list[str] = "language"

    def paper(self, source: dict[str, Any]) -> Paper:
        """The text as it is written. Several values are joined by a blank line, which no term spans."""
        title, abstract = ("\n\n".join(values_at(source, paths)) for paths in (self.title, self.abstract))
        return Paper(title=title, abstract=abstract, language=next(iter(values_at(source, self.language)), ""))


def values_at(source: dict[str, Any], paths: str | list[str]) -> list[str]:
    """The strings and numbers at dotted paths, through objects, arrays and keys that hold dots themselves."""
    return [value for path in ([paths] if isinstance(paths, str) else paths) for value in _values(source, path)]


def _values(node: Any, path: str) -> Iterator[str]:
    if isinstance(node, list):
        for element in node:
            yield from _values(element, path)
    elif isinstance(node, dict):
        for key, child in node.items() if path else ():
            if path == key or path.startswith(f"{key}."):
                yield from _values(child, path[len(key) + 1 :])
    elif not path and node not in (None, "") and not isinstance(node, bool):
        yield str(node)
