"""The interface that both stores have."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

from termdex.paper import Paper
from termdex.store.query import FACETS, FacetOrder, Query, Results
from termdex.store.writes import Stored, TagPapers, Write, Written


class Store(ABC):
    """A collection of tagged papers. Safe to search from several threads while one writes."""

    @abstractmethod
    def write(self, writes: Sequence[Write], tag: TagPapers) -> Written:
        """Apply the writes. `tag` redoes the terms of a paper that took its abstract from another record."""

    @abstractmethod
    def commit(self) -> None:
        """Make all writes so far durable and searchable."""

    @abstractmethod
    def get(self, identifier: str) -> Paper | None:
        """The paper with this id or identifier."""

    @abstractmethod
    def search(
        self,
        query: Query,
        *,
        size: int = 10,
        after: str | None = None,
        facets: Sequence[str] = FACETS,
        facet_size: int = 20,
        order: FacetOrder = "distinctive",
    ) -> Results:
        """One page of hits, best first, with the exact total and facet counts."""

    @abstractmethod
    def scan(self, query: Query) -> Iterator[Paper]:
        """Every matching paper, in constant memory."""

    @abstractmethod
    def count(self, query: Query, unless_tagged_with: str | None = None) -> int:
        """How many papers match, leaving out those whose terms are current for the given fingerprint."""

    @abstractmethod
    def stale(self, query: Query, unless_tagged_with: str | None) -> Iterator[Stored]:
        """The papers that `count` counts."""

    @abstractmethod
    def update_terms(self, papers: Sequence[Stored]) -> Written:
        """Save new terms and nothing else. A paper edited or deleted since it was read counts as outdated."""

    @abstractmethod
    def wanted_fingerprint(self) -> str:
        """The `tagged_with` that the papers should have; empty in a new store."""

    @abstractmethod
    def want_fingerprint(self, fingerprint: str) -> None:
        """Record the `tagged_with` that the papers should have."""

    @abstractmethod
    def status(self) -> dict[str, Any]:
        """The kind of store, its place and format version, and counts by language and fingerprint."""

    @abstractmethod
    def close(self) -> None:
        """Commit, and give up locks and connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
