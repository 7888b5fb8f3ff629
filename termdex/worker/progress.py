"""How far a job has come, for anyone who has its id."""

from collections.abc import Iterable

import msgspec
from redis.client import Pipeline

from termdex.ingest.summary import Summary
from termdex.paper import Reject
from termdex.worker.broker import Broker
from termdex.worker.ledger import RESULT_SECONDS

SHOWN_REJECTS = 100


class Progress(msgspec.Struct):
    """`summary` covers all but the `waiting` batches. A job is `closed` once its last batch is queued."""

    queued: int = 0
    summary: Summary = msgspec.field(default_factory=Summary)
    waiting: list[str] = []
    closed: bool = False

    @property
    def finished(self) -> bool:
        return self.closed and not self.waiting

    def add(self, summary: Summary) -> None:
        self.summary.add(summary)
        for reject in summary.rejects[: SHOWN_REJECTS - len(self.summary.rejects)]:
            self.summary.rejects.append(Reject(reject.source, reject.place, reject.cause))


def publish(broker: Broker, job: str, progress: Progress, counted: Iterable[str] = ()) -> None:
    """Save the progress in place of the batches' own summaries, so that a long job takes no more room than a short."""
    key = f"{broker.prefix}job:{job}"

    def save(pipe: Pipeline) -> None:
        pipe.hdel(key, "progress", *counted)
        pipe.hset(key, "progress", msgspec.json.encode(progress).decode())
        pipe.expire(key, RESULT_SECONDS)

    broker.together(save)


def read_progress(broker: Broker, job: str) -> Progress | None:
    """None if there is no such job, or it ended over a day ago."""
    fields = broker.call("HGETALL", f"{broker.prefix}job:{job}")
    if "progress" not in fields:
        return None
    progress = msgspec.json.decode(fields["progress"], type=Progress)
    for batch in [batch for batch in progress.waiting if batch in fields]:
        progress.waiting.remove(batch)
        progress.add(msgspec.json.decode(fields[batch], type=Summary))
    return progress
