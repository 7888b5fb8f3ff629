"""The local pipeline: records stream through the tagger, in order and in constant memory, and on into a store."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TypeVar

import msgspec

from termdex.ingest.batch import fingerprint, save_writes, tag_or_reject, tag_writes
from termdex.ingest.batching import as_writes, batches
from termdex.ingest.parallel import map_batches
from termdex.ingest.pool import TaggerPool
from termdex.ingest.summary import Summary, Tally
from termdex.paper import Deletion, Paper, Reject
from termdex.store.base import Store
from termdex.store.writes import Write
from termdex.tagging.tagger import Tagger

T = TypeVar("T")
Record = Paper | Deletion | Reject

# What `kill -9` can cost, and how long a search waits to see new papers.
_SECONDS_BETWEEN_COMMITS = 20


def tag_records(tagger: Tagger, records: Iterable[Record], tally: Tally, jobs: int | None = None) -> Iterator[Paper]:
    """The papers among the records, tagged."""
    returns = tuple[list[Paper], Summary]
    for papers, summary in map_batches(tagger, _tag, _paper_batches(records, tally), jobs=jobs, returns=returns):
        tally.add(summary)
        yield from papers


def tag_to_json(tagger: Tagger, records: Iterable[Record], tally: Tally, jobs: int | None = None) -> Iterator[bytes]:
    """The same as JSON Lines, which the tagging processes write so that this one need not look at a term."""
    for lines, summary in map_batches(tagger, _tag_to_json, _paper_batches(records, tally), jobs=jobs):
        tally.add(summary)
        yield lines


def _paper_batches(records: Iterable[Record], tally: Tally) -> Iterator[list[Paper]]:
    return batches(write.paper for write in as_writes(records, tally.reject) if write.paper)


def _tag(tagger: Tagger, papers: list[Paper]) -> tuple[list[Paper], Summary]:
    summary = Summary()
    tagged = [paper for paper in tag_or_reject(tagger, papers, summary) if paper]
    summary.tagged = len(tagged)
    return tagged, summary


def _tag_to_json(tagger: Tagger, papers: list[Paper]) -> tuple[bytes, Summary]:
    tagged, summary = _tag(tagger, papers)
    return msgspec.json.Encoder().encode_lines(tagged), summary


def index_records(
    store: Store, tagger: Tagger | TaggerPool, records: Iterable[Record], tally: Tally, jobs: int | None = None
) -> None:
    """Tag the records and apply them to the store in their order."""
    own = tagger.tagger if isinstance(tagger, TaggerPool) else tagger
    if not store.wanted_fingerprint():
        store.want_fingerprint(fingerprint(own))
    writes = batches(as_writes(records, tally.reject))
    tagged = map_batches(tagger, tag_writes, writes, jobs=jobs, returns=tuple[list[Write], Summary])
    save_all(store, partial(save_writes, store, own), tagged, tally)


def save_all(
    store: Store, save: Callable[[T, Summary], Summary], tagged: Generator[tuple[T, Summary], None, None], tally: Tally
) -> None:
    """Save each batch while the next ones are tagged, and commit what was saved however the run ends.

    The writer has a thread of its own also because Ctrl-C reaches only the main one, and so cannot split a write.
    """
    committed = time.monotonic()

    def write(batch: T, summary: Summary) -> Summary:
        nonlocal committed
        summary = save(batch, summary)
        if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
            store.commit()
            committed = time.monotonic()
        return summary

    saving: list[Future[Summary]] = []

    def settle() -> None:
        if saving:
            saving[0].exception()
            tally.add(saving.pop().result())

    with ThreadPoolExecutor(1, thread_name_prefix="writer") as writer, closing(tagged):
        try:
            for batch, summary in tagged:
                settle()
                saving.append(writer.submit(write, batch, summary))
        finally:
            settle()
            writer.submit(store.commit).result()
