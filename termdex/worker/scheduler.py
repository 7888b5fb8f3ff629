"""`termdex scheduler`: Celery's beat, which looks for stale papers and queues them for the workers."""

import logging
import re
import time
from collections.abc import Iterator
from functools import partial

from celery.schedules import ParseException, crontab

from termdex.errors import InputError, TermdexError
from termdex.ingest.retag import throttle
from termdex.ingest.summary import Tally
from termdex.store.cluster import ClusterStore
from termdex.store.query import Query
from termdex.store.writes import Stored
from termdex.worker import presence
from termdex.worker.app import make_app
from termdex.worker.broker import Broker
from termdex.worker.failures import Failures
from termdex.worker.job import Job
from termdex.worker.logs import log_as_json

log = logging.getLogger(__name__)


def parse_cron(expression: str) -> list[crontab]:
    """The schedules that together fire when cron would."""
    try:
        minute, hour, day, month, weekday = expression.split()
        # Cron takes a day of the month and a weekday as either, where Celery wants both.
        days = [(day, weekday)] if "*" in (day[0], weekday[0]) else [(day, "*"), ("*", weekday)]
        schedules = [crontab(minute, hour, _sundays_as_0(weekday), day, month) for day, weekday in days]
        for schedule in schedules:
            schedule.remaining_estimate(schedule.now())
    except (ValueError, RuntimeError, ParseException) as error:
        raise InputError(f"--cron takes five fields, such as '30 2 * * *', and {expression!r} will not do") from error
    return schedules


def _sundays_as_0(weekdays: str) -> str:
    """Cron also writes Sunday as 7."""
    return re.sub(r"\b7\b", "0", re.sub(r"\b0-7\b", "*", weekdays))


class Retagger:
    """One scheduled re-tag after another. The scan runs here, so that it holds up no worker."""

    def __init__(self, broker: Broker, store: ClusterStore, rate: float | None) -> None:
        self._broker = broker
        self._store = store
        self._rate = rate

    def tick(self) -> None:
        """Run, unless another scheduler has taken this minute."""
        try:
            if self._broker.call("SET", f"{self._broker.prefix}tick:{round(time.time() / 60)}", 1, "NX", "EX", 120):
                self.run()
        except TermdexError as error:
            log.error("re-tag failed", extra={"cause": str(error)})

    def run(self) -> None:
        wanted = self._roll_out()
        if all(worker.fingerprint != wanted for worker in presence.workers(self._broker)):
            cure = "start one, or run `termdex retag` to go back to the workers' model and rules"
            log.warning("no worker has the wanted fingerprint: %s", cure, extra={"fingerprint": wanted})
            return
        job = Job(self._broker.url, self._store, self._broker.index, wanted, Tally(on_reject=lambda _: None), log.info)
        job.retag(throttle(self._stale(wanted), self._rate), self._rate)
        summary = job.wait()
        log.info("re-tag done", extra={"fingerprint": wanted, "papers": job.queued, "failed": summary.rejected})

    def _stale(self, wanted: str) -> Iterator[Stored]:
        """Without the papers that have failed, which would bring workers down again at every run."""
        failures = (failure for _, failure in Failures(self._broker).newest_first())
        failed = {failure.id for failure in failures if (failure.kind, failure.fingerprint) == ("retag", wanted)}
        yield from (item for item in self._store.stale(Query(), wanted) if item.paper.id not in failed)

    def _roll_out(self) -> str:
        """The fingerprint to re-tag to. It moves on once all workers agree, but never back to one that it has left."""
        wanted = self._store.wanted_fingerprint()
        running = {worker.fingerprint for worker in presence.workers(self._broker)}
        if len(running) == 1 and running.isdisjoint([wanted, *self._store.retired_fingerprints()]):
            wanted = running.pop()
            self._store.want_fingerprint(wanted)
            log.info("roll-out begins", extra={"fingerprint": wanted})
        return wanted


def run_scheduler(broker: Broker, location: str, cron: str, rate: float | None) -> None:
    """Run until SIGTERM or Ctrl-C. The next run picks up a re-tag that was cut short."""
    schedules = parse_cron(cron)
    member = presence.Scheduler(cron=cron)
    with ClusterStore(location, broker.index, create=True) as store:
        member.announce(broker)
        app = make_app(broker.url, broker.prefix)
        app.conf.update(task_always_eager=True, timezone="UTC")
        retagger = Retagger(broker, store, rate)
        task = app.task(retagger.tick, name="termdex.retag", typing=False)
        for number, schedule in enumerate(schedules):
            app.conf.beat_schedule[f"retag-{number}"] = {"task": task.name, "schedule": schedule}
        log_as_json()
        with presence.repeating(partial(member.announce, broker)):
            app.Beat(scheduler="celery.beat:Scheduler", quiet=True).run()
        member.leave(broker)
