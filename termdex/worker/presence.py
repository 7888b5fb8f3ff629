"""Which workers and schedulers are alive, and the one re-tag that may run."""

import logging
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from termdex.errors import TermdexError
from termdex.worker.broker import Broker
from termdex.worker.ledger import LEASE

log = logging.getLogger(__name__)

_ANNOUNCE = """
redis.call('ZREMRANGEBYSCORE', P..ARGV[1], '-inf', now)
redis.call('ZADD', P..ARGV[1], now + ARGV[3], ARGV[2])"""
_PRESENT = "return redis.call('ZRANGEBYSCORE', P..ARGV[1], now, '+inf')"
_TAKE_TURN = """
local holder = redis.call('GET', P..'retagging')
if holder and holder ~= ARGV[1] then return 0 end
redis.call('SET', P..'retagging', ARGV[1], 'PX', ARGV[2])
return 1"""


class Member(msgspec.Struct, kw_only=True):
    """A process that says every few seconds that it is alive."""

    host: str = msgspec.field(default_factory=socket.gethostname)
    pid: int = msgspec.field(default_factory=os.getpid)

    def announce(self, broker: Broker, seconds: int = LEASE) -> None:
        broker.script(_ANNOUNCE, type(self).__name__.lower(), msgspec.json.encode(self), seconds)

    def leave(self, broker: Broker) -> None:
        self.announce(broker, -1)


class Worker(Member, kw_only=True):
    """One tagging process. `device` is what its loaded model reports; `gpu` is the card that it was given."""

    fingerprint: str
    device: str
    gpu: str
    threads: int
    cluster: str


class Scheduler(Member, kw_only=True):
    cron: str


def workers(broker: Broker) -> list[Worker]:
    found = (msgspec.json.decode(text, type=Worker) for text in broker.script(_PRESENT, "worker"))
    return sorted(found, key=lambda worker: (worker.host, worker.pid))


def schedulers(broker: Broker) -> list[Scheduler]:
    return [msgspec.json.decode(text, type=Scheduler) for text in sorted(broker.script(_PRESENT, "scheduler"))]


@contextmanager
def repeating(action: Callable[[], object]) -> Iterator[None]:
    """Call the action on another thread, at once and then several times in each lease."""
    stopped = threading.Event()

    def repeat() -> None:
        while True:
            try:
                action()
            except TermdexError as error:
                log.warning("%s", error)
            if stopped.wait(LEASE / 8):
                return

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(1)


@contextmanager
def retag_turn(broker: Broker, while_waiting: Callable[[], object]) -> Iterator[None]:
    """Wait until no other re-tag is looking for stale papers. A killed one loses its turn with its lease."""
    token = uuid.uuid4().hex
    while not broker.script(_TAKE_TURN, token, 1000 * LEASE):
        while_waiting()
        time.sleep(0.5)
    try:
        with repeating(lambda: broker.script(_TAKE_TURN, token, 1000 * LEASE)):
            yield
    finally:
        broker.script(_TAKE_TURN, token, 1)
