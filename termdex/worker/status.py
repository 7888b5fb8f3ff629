"""The queue, the workers and the failures, for `termdex status`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from termdex.worker import presence
from termdex.worker.broker import Broker
from termdex.worker.failures import Failures
from termdex.worker.ledger import Ledger

SHOWN_FAILURES = 10


def queue_status(broker_url: str, index: str) -> dict[str, Any]:
    broker = Broker(broker_url, index)
    ledger, failures, workers = Ledger(broker), Failures(broker), presence.workers(broker)
    processes = Counter(worker.fingerprint for worker in workers)
    latest = islice(failures.newest_first(), SHOWN_FAILURES)
    return {
        "queue": [
            {**lane._asdict(), "papers": papers, "workers": processes[lane.fingerprint]}
            for lane, papers in ledger.papers().items()
        ],
        "trouble": ledger.trouble(),
        "workers": msgspec.to_builtins(workers),
        "schedulers": msgspec.to_builtins(presence.schedulers(broker)),
        "failures": {
            "count": failures.count(),
            "latest": [{"id": failure.id, "kind": failure.kind, "cause": failure.cause} for _, failure in latest],
        },
    }


def describe(status: dict[str, Any]) -> Iterator[str]:
    """The lines that show a `queue_status`."""
    yield f"Queue: {sum(lane['papers'] for lane in status['queue']):,} papers"
    for lane in status["queue"]:
        yield f"  {lane['papers']:,} to {lane['kind']} with {lane['fingerprint']}"
        if status["workers"] and not lane["workers"]:
            yield "    No worker has this fingerprint. Start one, or hand them over with `termdex failures --replay`."
    if status["trouble"]:
        yield f"  The workers keep trying: {status['trouble']}"
    yield f"Workers: {len(status['workers'])}"
    for worker in status["workers"]:
        device = f"{worker['device']} {worker['gpu']}".strip()
        yield f"  {worker['host']}, process {worker['pid']}: {worker['fingerprint']} on {device}"
    for scheduler in status["schedulers"]:
        yield f"Scheduler: {scheduler['host']}, process {scheduler['pid']}: {scheduler['cron']}"
    yield f"Failures: {status['failures']['count']:,}"
    for failure in status["failures"]["latest"]:
        yield f"  {failure['id']}: {failure['cause']}"
    if status["failures"]["count"]:
        yield "  `termdex failures` lists them all, and `termdex failures --replay` tries them again."
