"""Re-tagging: the same pipeline, with the store as its source.

It keeps no state of its own. A paper's `tagged_with` says whether it is done, so the next run resumes any earlier one.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from math import ceil
from typing import TypeVar

from msgspec import Struct

from termdex.errors import StoreError
from termdex.ingest.batch import fingerprint, retag_stored, save_terms
from termdex.ingest.batching import BATCH_PAPERS, batches
from termdex.ingest.parallel import map_batches
from termdex.ingest.pipeline import save_all
from termdex.ingest.summary import Summary, Tally
from termdex.store.base import Store
from termdex.store.query import Query
from termdex.store.writes import Stored
from termdex.tagging.tagger import Tagger

T = TypeVar("T")

_PAPERS_TRIED = 500


class Change(Struct):
    """The keys that re-tagging would give a paper and take from it."""

    id: str
    title: str
    gained: list[str]
    lost: list[str]


class Preview(Struct):
    """Of so many `papers` to redo, so many were `tried`, and so many of those `changed` keys."""

    papers: int
    tried: int
    changed: int
    sample: list[Change]


class Retagging:
    """Re-tags the papers that match the query: with `force` all, else those with missing or out-of-date terms.

    By default a query forces, and the empty one does not.
    """

    def __init__(self, store: Store, tagger: Tagger, query: Query, force: bool | None = None) -> None:
        self._store = store
        self._tagger = tagger
        self._query = query
        force = query != Query() if force is None else force
        self._unless = None if force else fingerprint(tagger)

    def count(self) -> int:
        return self._store.count(self._query, self._unless)

    def preview(self, sample: int) -> Preview:
        """Try the tagger on the first few hundred papers, and give some of the changes. It writes nothing."""
        stored = islice(self._store.stale(self._query, self._unless), max(sample, _PAPERS_TRIED) if sample else 0)
        tried, changes = 0, []
        for batch in batches(stored):
            tried += len(batch)
            old_keys = {item.paper.id: [term.key for term in item.paper.terms] for item in batch}
            for item in retag_stored(self._tagger, batch)[0]:
                old, new = old_keys[item.paper.id], [term.key for term in item.paper.terms]
                if set(old) != set(new):
                    changes.append(Change(item.paper.id, item.paper.title, _without(new, old), _without(old, new)))
        return Preview(self.count(), tried, len(changes), changes[:sample])

    def begin(self, rate: float | None = None) -> Iterator[Stored]:
        """The papers to redo, at most `rate` a second.

        A run over the whole store makes this tagger the one that the store wants. A run over a query is a trial or
        a repair, and must not set the scheduler rolling its model out to the rest.
        """
        if self._query == Query():
            self._store.want_fingerprint(fingerprint(self._tagger))
        return throttle(self._store.stale(self._query, self._unless), rate)

    def run(self, tally: Tally, jobs: int | None = None, rate: float | None = None) -> None:
        """Do the work on this machine."""
        stored = batches(self.begin(rate), papers=ceil(min(BATCH_PAPERS, rate or BATCH_PAPERS)))
        wanted = self._store.wanted_fingerprint()

        def save(batch: list[Stored], summary: Summary) -> Summary:
            if self._store.wanted_fingerprint() != wanted:
                raise StoreError("stopped, because a re-tag with another model or other rules has begun on this store")
            return save_terms(self._store, batch, summary)

        tagged = map_batches(self._tagger, retag_stored, stored, jobs=jobs, returns=tuple[list[Stored], Summary])
        save_all(self._store, save, tagged, tally)


def throttle(items: Iterable[T], rate: float | None) -> Iterator[T]:
    """At most `rate` items a second. After a stall it makes up for one second, no more."""
    due = time.monotonic()
    for item in items:
        if rate:
            now = time.monotonic()
            due = max(due, now - 1) + 1 / rate
            time.sleep(max(0, due - now))
        yield item


def _without(keys: list[str], others: list[str]) -> list[str]:
    excluded = set(others)
    return [key for key in keys if key not in excluded]
