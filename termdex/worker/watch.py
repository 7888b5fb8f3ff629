"""Why a job is not moving: it tells the user, and ends the job once waiting will not help."""

import time
from collections.abc import Callable

from termdex.errors import InputError, ModelError, UnavailableError
from termdex.store.base import Store
from termdex.store.cluster import ClusterStore
from termdex.worker import presence
from termdex.worker.ledger import Ledger

# How many seconds a job outlasts a Redis or a store that takes nothing.
PATIENCE = 300
# How many seconds it waits for a worker with its fingerprint while others run, since that one may be restarting.
GRACE = 30
_STILL_QUEUED = "What is queued stays queued; see `termdex status`."


class Watch:
    """Refuses at once a job that the running workers would tag differently, or write somewhere else."""

    def __init__(self, ledger: Ledger, store: Store, fingerprint: str, on_notice: Callable[[str], object]) -> None:
        self._ledger = ledger
        self._fingerprint = fingerprint
        self._on_notice = on_notice
        self._noticed = ""
        self._since: dict[str, float] = {}
        self._workers = presence.workers(ledger.broker)
        if mismatch := self._mismatch():
            raise ModelError(mismatch)
        clusters = {worker.cluster for worker in self._workers} - {""}
        if clusters and isinstance(store, ClusterStore) and store.cluster_id() not in {"", *clusters}:
            raise InputError("the workers on this broker write to another cluster: give each cluster its own broker")

    def only_gpus(self) -> bool:
        return {worker.device for worker in self._workers} == {"cuda"}

    def check(self) -> None:
        self._workers = presence.workers(self._ledger.broker)
        mismatch, trouble = self._mismatch(), self._ledger.trouble()
        if self._lasted("mismatch", bool(mismatch)) > GRACE:
            raise ModelError(f"{mismatch} {_STILL_QUEUED}")
        if self._lasted("trouble", bool(trouble)) > PATIENCE:
            raise UnavailableError(f"{trouble} {_STILL_QUEUED}")
        if self._lasted("alone", not self._workers) > 5:
            self.notice(f"waiting for a `termdex worker` on this broker, with --index {self._ledger.broker.index}")
        elif trouble:
            self.notice(f"the workers keep trying: {trouble}")

    def notice(self, message: str) -> None:
        if message != self._noticed:
            self._noticed = message
            self._on_notice(message)

    def _mismatch(self) -> str:
        fingerprints = sorted({worker.fingerprint for worker in self._workers})
        if not fingerprints or self._fingerprint in fingerprints:
            return ""
        return (
            f"this job has the fingerprint {self._fingerprint}, and the workers have {', '.join(fingerprints)}: "
            "give both the same --model and --rules."
        )

    def _lasted(self, state: str, holds: bool) -> float:
        """For how many seconds the state has held without a break."""
        if not holds:
            self._since.pop(state, None)
            return 0
        return time.monotonic() - self._since.setdefault(state, time.monotonic())
