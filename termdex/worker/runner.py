"""What a worker's process does with one batch."""

import logging
import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn

import msgspec

from termdex.errors import StoreError
from termdex.ingest import batch
from termdex.ingest.rejects import place_of, rejection
from termdex.ingest.summary import Summary
from termdex.store.base import Store
from termdex.store.writes import Stored, Write
from termdex.tagging.tagger import Tagger
from termdex.worker.failures import Failure
from termdex.worker.ledger import Claim, Lane, Ledger
from termdex.worker.presence import repeating

log = logging.getLogger(__name__)

TRIES = 3
# A worker that ends while it waits for the store was more likely stopped during an outage than killed by its paper.
SAVING_TRIES = 10
SAVING_SECONDS = 900
IDLE_SECONDS = 1


class Notes(msgspec.Struct):
    """Where a batch stands that goes in one paper at a time. Papers are known by their place in the batch."""

    settled: set[int] = set()
    summary: Summary = msgspec.field(default_factory=Summary)
    deaths: dict[int, list[str]] = {}
    errors: dict[int, str] = {}


class Runner:
    """Tags and writes batches. After a worker has died on one, it finds the paper to blame and writes the others."""

    def __init__(self, ledger: Ledger, store: Store, tagger: Tagger, time_limit: int) -> None:
        self._ledger = ledger
        self._store = store
        self._tagger = tagger
        self._time_limit = time_limit
        self._last_write: float | None = None

    def run(self, lane: Lane, batch_id: str, message: str) -> None:
        claim = self._ledger.claim(lane, batch_id, message)
        if claim is None:
            return
        started = time.monotonic()
        items = msgspec.json.decode(claim.items, type=list[Write] if lane.kind == "index" else list[Stored])
        try:
            with repeating(partial(self._ledger.hold, claim)):
                summary = self._summary(claim, items)
        except StoreError as error:
            log.warning("batch put back", extra={"batch": batch_id, "cause": str(error)})
            self._ledger.release(claim, str(error))
            return
        if summary is None:
            return
        self._last_write = time.monotonic()
        failures = _failures(lane, items, summary)
        if self._ledger.finish(claim, len(items), summary, [msgspec.json.encode(failure) for failure in failures]):
            for failure in failures:
                log.error("paper failed", extra={"batch": batch_id, "paper": failure.id, "cause": failure.cause})
            facts = {"kind": lane.kind, "papers": len(items), "seconds": round(time.monotonic() - started, 3)}
            log.info("batch done", extra={"batch": batch_id, **facts})

    def commit_if_idle(self, lane: Lane) -> None:
        """End a run of writes as a waiting job would, for the jobs that do not wait."""
        last_write = self._last_write
        if last_write and time.monotonic() - last_write > IDLE_SECONDS and not self._ledger.batches(lane):
            self._store.commit()
            if self._last_write == last_write:
                self._last_write = None

    def _summary(self, claim: Claim, items: list[Any]) -> Summary | None:
        """What became of the papers, or None if another worker has taken them over."""
        if claim.lane.kind == "retag" and self._store.wanted_fingerprint() != claim.lane.fingerprint:
            return Summary(outdated=len(items))
        if claim.notes:
            return self._one_by_one(claim, items, msgspec.json.decode(claim.notes, type=Notes))
        try:
            return self._save(claim, *self._tag(claim, items))
        except StoreError:
            raise
        except Exception:
            _die(claim)

    def _one_by_one(self, claim: Claim, items: list[Any], notes: Notes) -> Summary | None:
        def leave_notes() -> bool:
            return self._ledger.hold(claim, msgspec.json.encode(notes))

        # Suspects go last, so that the rest of the batch does not wait for them.
        for place in sorted(set(range(len(items))) - notes.settled, key=lambda at: (at in notes.deaths, at)):
            deaths = notes.deaths.setdefault(place, [])
            if deaths.count("tagging") >= TRIES or len(deaths) >= SAVING_TRIES:
                cause = notes.errors.get(place, f"it crashed or took over {self._time_limit} s")
                summary = Summary()
                item = items[place]
                summary.reject(rejection("worker", _id(item), f"{cause}, in {len(deaths)} tries", item.paper))
            else:
                # A dying process cannot say so. Each step is recorded as a death beforehand, and struck out after.
                try:
                    deaths.append("tagging")
                    if not leave_notes():
                        return None
                    tagged = self._tag(claim, items[place : place + 1])
                    deaths[-1] = "saving"
                    leave_notes()
                    summary = self._save(claim, *tagged)
                except StoreError:
                    deaths.pop()
                    leave_notes()
                    raise
                except Exception as error:
                    notes.errors[place] = f"{type(error).__name__}: {error}"
                    leave_notes()
                    _die(claim)
            del notes.deaths[place]
            notes.settled.add(place)
            notes.summary.add(summary)
            notes.summary.rejects += summary.rejects
        return notes.summary

    def _tag(self, claim: Claim, items: list[Any]) -> tuple[list[Any], Summary]:
        with _killed_after(self._time_limit):
            if claim.lane.kind == "index":
                return batch.tag_writes(self._tagger, items)
            return batch.retag_stored(self._tagger, items)

    def _save(self, claim: Claim, items: list[Any], summary: Summary) -> Summary:
        with _killed_after(SAVING_SECONDS):
            if claim.lane.kind == "index":
                return batch.save_writes(self._store, self._tagger, items, summary)
            return batch.save_terms(self._store, items, summary)


def _id(item: Write | Stored) -> str:
    return item.id if isinstance(item, Write) else item.paper.id


def _failures(lane: Lane, items: Sequence[Write | Stored], summary: Summary) -> list[Failure]:
    causes = {reject.place: reject.cause for reject in summary.rejects}
    return [
        Failure(_id(item), cause, lane.kind, lane.fingerprint, msgspec.Raw(msgspec.json.encode(item)))
        for item in items
        if (cause := causes.get(place_of(_id(item))))
    ]


@contextmanager
def _killed_after(seconds: int) -> Iterator[None]:
    """The kernel ends the process, even inside native code. Celery forgets its own limits when Redis restarts."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)


def _die(claim: Claim) -> NoReturn:
    """A model that has failed may stay broken, as after a CUDA error, so the next try gets a new process."""
    log.exception("process gives up", extra={"batch": claim.batch})
    os._exit(1)
