"""Where an index keeps each part of a paper. Searching and re-tagging see both kinds of index through this."""

from abc import ABC, abstractmethod
from typing import Any

from termdex.paper import Paper
from termdex.store.cluster import documents
from termdex.store.cluster.hits import Hit
from termdex.store.reader import shown

Json = dict[str, Any]

TITLE_BOOST = 2
TAG_FIELDS = {"terms": "termdex.keys"} | {
    name: f"termdex.{name}" for name in ("topics", "abbreviations", "aliases", "language", "tagged_with")
}


class Layout(ABC):
    #: The field to filter and count on for each facet, and for each keyword in the `termdex` object.
    fields: dict[str, str]
    #: What to ask for as `_source`.
    source: bool | list[str] = True
    #: Clauses that match the documents which are not papers.
    not_papers: tuple[Json, ...] = ()
    #: Sort keys that order hits of equal rank. The last is an integer.
    tie_breakers: tuple[str, ...] = ("_seq_no",)
    year_is_date = False
    is_all_tagged = False

    @abstractmethod
    def phrase(self, text: str) -> Json:
        """The query for a word or phrase in the title or the abstract."""

    @abstractmethod
    def named(self, identifier: str) -> Json:
        """The query for a paper's id and, scoring less, its identifiers."""

    @abstractmethod
    def paper(self, hit: Hit) -> Paper:
        """The paper in a document."""

    @abstractmethod
    def update(self, paper: Paper) -> Json:
        """The partial document that saves a paper's new terms."""

    @abstractmethod
    def to_tag(self, hit: Hit) -> Paper:
        """The paper as re-tagging needs it. Its `tagged_with` is empty if it has been edited since."""

    def objection(self, hit: Hit) -> str:
        """Why this document must not be updated, if there is a reason."""
        return ""


def match_phrase(text: str, fields: list[str]) -> Json:
    """Scores the sum over the fields."""
    return {"multi_match": {"query": text, "type": "phrase", "fields": fields, "tie_breaker": 1, "lenient": True}}


class OwnLayout(Layout):
    """An index that termdex made."""

    is_all_tagged = True
    not_papers = (documents.DELETED,)
    # By id first, so that a re-tag does not shuffle the pages of someone who is browsing.
    tie_breakers = ("id", "_seq_no")

    def __init__(self) -> None:
        self.fields = TAG_FIELDS | {name: name for name in ("year", "language", "categories", "venue", "authors")}

    def phrase(self, text: str) -> Json:
        prefixes = ["", *(f"termdex.{language}." for language in documents.OTHER_STEMMERS)]
        queries = [match_phrase(text, [f"{prefix}title^{TITLE_BOOST}", f"{prefix}abstract"]) for prefix in prefixes]
        return {"dis_max": {"queries": queries}}

    def named(self, identifier: str) -> Json:
        by_id = {"ids": {"values": [documents.document_id(identifier)], "boost": 2}}
        return {"bool": {"should": [by_id, {"terms": {"identifiers": [identifier]}}]}}

    def paper(self, hit: Hit) -> Paper:
        return shown(self.to_tag(hit))

    def to_tag(self, hit: Hit) -> Paper:
        return documents.entry_of(hit)[1].paper or Paper()

    def update(self, paper: Paper) -> Json:
        return documents.tagged_part(paper)
