"""`termdex worker`: Celery's worker, and what each of its processes holds."""

import logging
import os
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import msgspec
from billiard.process import current_process
from celery import Task, signals

from termdex.errors import TermdexError
from termdex.ingest.batch import fingerprint
from termdex.store.cluster import ClusterStore
from termdex.tagging.tagger import Device, Tagger
from termdex.worker import presence
from termdex.worker.app import TASK, make_app, send
from termdex.worker.broker import Broker
from termdex.worker.devices import Layout, plan
from termdex.worker.ledger import KINDS, Kind, Lane, Ledger
from termdex.worker.logs import log_as_json
from termdex.worker.runner import Runner

log = logging.getLogger(__name__)

# How many seconds a process holds on to a finished batch while Redis is away.
PATIENCE = 60


class Process:
    """Made before the fork, and started in each child."""

    def __init__(self, broker: Broker, location: str, tagger: Tagger, layout: Layout, time_limit: int) -> None:
        self.lanes = {kind: Lane(kind, fingerprint(tagger)) for kind in KINDS}
        self._broker = broker
        self._location = location
        self._tagger = tagger
        self._layout = layout
        self._time_limit = time_limit
        self._on_exit = ExitStack()

    def start(self, **_: object) -> None:
        gpu = self._layout.gpu(current_process().index)
        if gpu:
            os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        try:
            store = ClusterStore(self._location, self._broker.index, create=False)
            member = presence.Worker(
                fingerprint=fingerprint(self._tagger),
                device=self._tagger.device,
                gpu=gpu,
                threads=self._layout.threads,
                cluster=store.cluster_id(),
            )
        except Exception as error:
            # Celery would keep a process whose start failed. This way it starts another, which may fare better.
            log.error("process cannot start", extra={"cause": str(error)})
            time.sleep(5)
            os._exit(1)
        self.runner = Runner(
            Ledger(Broker(self._broker.url, self._broker.index, PATIENCE)), store, self._tagger, self._time_limit
        )
        self._on_exit.callback(member.leave, self._broker)
        self._on_exit.enter_context(presence.repeating(partial(self._beat, member)))
        self._on_exit.enter_context(presence.repeating(partial(self.runner.commit_if_idle, self.lanes["index"])))
        log.info("process ready", extra=msgspec.structs.asdict(member))

    def stop(self, **_: object) -> None:
        with suppress(TermdexError):
            self._on_exit.close()

    def _beat(self, member: presence.Worker) -> None:
        member.announce(self._broker)
        for lane in self.lanes.values():
            for batch in Ledger(self._broker).overdue(lane):
                send(self._broker, lane, batch)


def run_worker(
    broker: Broker, location: str, model: str, rules: Path | None, device: Device, jobs: int | None, time_limit: int
) -> int:
    """Work until SIGTERM or Ctrl-C, finish the batches in hand, and return the exit status."""
    persistent = broker.is_persistent()
    ClusterStore(location, broker.index, create=True).close()
    layout = plan(Tagger(model, rules, device), jobs)
    process = Process(broker, location, Tagger(model, rules, layout.device, layout.threads), layout, time_limit)
    app = make_app(broker.url, broker.prefix)

    def run_batch(task: Task, kind: Kind, batch: str) -> None:
        process.runner.run(process.lanes[kind], batch, task.request.id)

    app.task(run_batch, name=TASK, bind=True)
    signals.worker_process_init.connect(process.start)
    signals.worker_process_shutdown.connect(process.stop)
    log_as_json()
    if not persistent:
        log.warning("Redis has no append-only file, so its crash would lose the papers of jobs that do not wait")
    queues = [lane.name for lane in process.lanes.values()]
    worker = app.Worker(
        queues=queues,
        concurrency=layout.processes,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
