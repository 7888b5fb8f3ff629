"""Another try, on the workers that run now, for failed papers and for batches that no worker would take."""

from collections.abc import Callable

from termdex.errors import TermdexError
from termdex.ingest.batching import batches
from termdex.ingest.summary import Tally
from termdex.store.base import Store
from termdex.worker import presence
from termdex.worker.broker import Broker
from termdex.worker.failures import Failures
from termdex.worker.job import Job
from termdex.worker.ledger import KINDS, Lane, Ledger


def replay(broker: Broker, store: Store, tally: Tally, on_notice: Callable[[str], object]) -> None:
    """Queue the failures again and wait for them. A paper that fails again is kept again."""
    running = {worker.fingerprint for worker in presence.workers(broker)}
    if not running:
        raise TermdexError(f"no `termdex worker` runs on this broker with --index {broker.index}")
    wanted = store.wanted_fingerprint()
    fingerprint = wanted if wanted in running else min(running)

    ledger = Ledger(broker)
    for lane in ledger.papers():
        if lane.fingerprint not in running:
            papers = ledger.move(lane, Lane(lane.kind, fingerprint))
            on_notice(f"{papers:,} papers queued for {lane.fingerprint} go to the workers with {fingerprint}")

    failures = Failures(broker)
    job = Job(broker.url, store, broker.index, fingerprint, tally, on_notice)
    for kind in KINDS:
        for batch in batches((key, failure.item) for key, failure in failures.newest_first() if failure.kind == kind):
            job.queue(kind, [item for _, item in batch])
            for key, _ in batch:
                failures.remove(key)
    job.wait()
