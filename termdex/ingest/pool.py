"""Processes that each hold the tagger and run one function at a time.

The standard pools would not do: they run the caller's script again unless it has a `__main__` guard, their children
outlive a killed parent, and a child killed while it writes its result leaves them waiting for ever.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

from termdex.errors import TermdexError
from termdex.tagging.tagger import Tagger

T = TypeVar("T")

_CHILD = """
import sys; sys.path[:] = sys.argv[2:]
from termdex.ingest.tuning import tune_process; tune_process()
from termdex.ingest.pool import serve; serve(int(sys.argv[1]))
"""


class ChildDiedError(TermdexError):
    """A tagging process ended in the middle of its work."""


def available_cores() -> int:
    """How many cores this process may use, within its affinity and its container's quota."""
    from loky import cpu_count

    return int(cpu_count())


def default_jobs(tagger: Tagger) -> int:
    """One process a core, but only one on a GPU, where each would take its own share of the card's memory."""
    return 1 if tagger.on_gpu else available_cores()


class TaggerPool:
    """Up to `jobs` processes, started when first needed. Any thread may submit work. A dead process is replaced."""

    def __init__(self, tagger: Tagger, jobs: int | None = None) -> None:
        self.tagger = tagger
        self.jobs = jobs or default_jobs(tagger)
        self._threads = ThreadPoolExecutor(self.jobs, thread_name_prefix="tagger")
        self._children = [_Child(tagger) for _ in range(self.jobs)]
        self._idle: queue.LifoQueue[_Child] = queue.LifoQueue()
        for child in self._children:
            self._idle.put(child)

    def submit(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        """Run `work(tagger, *arguments)` in one of the processes. All of it is pickled, and so is the result."""
        return self._threads.submit(self._call, work, arguments)

    def _call(self, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
        child = self._idle.get()
        try:
            return child.call(work, arguments)
        finally:
            self._idle.put(child)

    def close(self) -> None:
        """End the processes at once. Unfinished work fails."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Child:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def call(self, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
        process, connection = self._start()
        try:
            connection.send((work, arguments))
            result: T
            result, error = connection.recv()
        except (EOFError, OSError):
            process.kill()
            code = process.wait()
            how = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"ended with status {code}"
            raise ChildDiedError(f"a tagging process {how}: if memory ran out, give fewer --jobs") from None
        if error:
            raise error
        return result

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        with self._lock:
            if self._closed:
                raise ChildDiedError("the tagging processes have been stopped")
            if self._running is None or self._running[0].poll() is not None:
                self._stop()
                ours, theirs = Pipe()
                with theirs:
                    # Its own session keeps Ctrl-C from it: the parent decides how the run ends.
                    process = subprocess.Popen(
                        [sys.executable, "-c", _CHILD, str(theirs.fileno()), *sys.path],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        pass_fds=[theirs.fileno()],
                        start_new_session=True,
                    )
                self._running = process, ours
                with suppress(OSError):  # `call` reports a process that is dead already.
                    ours.send(self._tagger)
            return self._running

    def _stop(self) -> None:
        if self._running:
            with self._running[0] as process:
                process.kill()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()


def serve(descriptor: int) -> None:
    """The life of a child: receive the tagger, then answer calls."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with Connection(descriptor) as connection, suppress(EOFError, OSError):
        # Unpickling reads the model's manifest and the rules, so it may fail as any call may.
        tagger = cache(partial(pickle.loads, connection.recv_bytes()))
        while True:
            work, arguments = connection.recv()
            reply: tuple[Any, Exception | None]
            try:
                reply = work(tagger(), *arguments), None
            except Exception as error:
                error.add_note(f"In a tagging process: {traceback.format_exc()}")
                reply = None, error
            connection.send(reply)


def _exit_with_parent() -> None:
    # The parent writes nothing to this pipe, and the system closes it however the parent ends.
    os.read(0, 1)
    os._exit(1)
