"""Requests to a cluster, retried with back-off while a fault looks like passing."""

import json
import os
import random
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from termdex.errors import InputError, StoreError, UnavailableError
from termdex.store.cluster.address import connection_options, without_secrets
from termdex.store.cluster.refusals import PassingError, RefusedError, refusal

# The service and the workers import this package without always using a cluster, and opensearch-py is slow to load.
if TYPE_CHECKING:
    from opensearchpy import Urllib3HttpConnection

T = TypeVar("T")

_SOCKETS = 32
# Until a cluster has answered once, silence more likely means a wrong address than an outage.
_FIRST_PATIENCE = 3


class Connection:
    """One cluster. Safe to share between threads; a forked process gets sockets of its own.

    It calls opensearch-py below its client class, so that bodies go out as the bytes that msgspec made.
    """

    def __init__(self, url: str) -> None:
        self.place = without_secrets(url).rstrip("/")
        self._options = connection_options(url)
        self._pools: dict[int, Urllib3HttpConnection] = {}
        self._has_answered = False
        self.reply_headers: Mapping[str, str] = {}
        try:
            self._patience = float(os.environ.get("TERMDEX_RETRY_SECONDS") or 60)
        except ValueError:
            raise InputError("TERMDEX_RETRY_SECONDS must be a number of seconds.") from None

    def request(self, method: str, path: str, body: Any = None, *, patience: float | None = None, **params: Any) -> Any:
        """The decoded reply. `patience` shortens the retries of a request that someone is waiting for."""
        return self.retrying(lambda: self.send(method, path, body, Any, **params), patience)

    def retrying(self, attempt: Callable[[], T], patience: float | None = None) -> T:
        """Call `attempt` until it raises no PassingError, or time is up."""
        started, pause = time.monotonic(), 0.1
        while True:
            try:
                return attempt()
            except PassingError as error:
                limit = (patience or self._patience) if self._has_answered else _FIRST_PATIENCE
                if time.monotonic() - started >= min(limit, self._patience):
                    raise UnavailableError(str(error)) from None
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, 5)

    def send(self, method: str, path: str, body: Any, shape: Any, **params: Any) -> Any:
        """One attempt, with its reply decoded as `shape`. A body of bytes is newline-delimited JSON."""
        import opensearchpy
        from urllib3 import Timeout

        headers = {"content-type": "application/x-ndjson"} if isinstance(body, bytes) else {}
        if body is not None and not headers:
            body = encode(body)
        timeout: Any = Timeout(connect=5, read=120 if self._has_answered else 30)
        try:
            _, self.reply_headers, reply = self._pool().perform_request(
                method, path, params, body, timeout, (), headers
            )
        except opensearchpy.SSLError as error:
            raise self._tls_error(str(error.error)) from None
        except opensearchpy.ConnectionError as error:
            raise self._network_error(error.info) from None
        except opensearchpy.TransportError as error:
            self._has_answered = True
            details = error.info.get("error") if isinstance(error.info, dict) else None
            raise refusal(self.place, int(error.status_code), details) from None
        self._has_answered = True
        try:
            return decode(reply, shape)
        except ValueError:
            raise self.impostor() from None

    def impostor(self) -> StoreError:
        return StoreError(f"{self.place} does not answer as OpenSearch or Elasticsearch does.")

    @cached_property
    def about(self) -> dict[str, Any]:
        """What the cluster says of itself. Empty for a user who may not ask."""
        try:
            return dict(self.request("GET", "/"))
        except RefusedError:
            return {}

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.close()

    def _pool(self) -> "Urllib3HttpConnection":
        from opensearchpy import Urllib3HttpConnection

        if (process := os.getpid()) not in self._pools:
            pool = Urllib3HttpConnection(**self._options, pool_maxsize=_SOCKETS)
            self._pools.setdefault(process, pool)
        return self._pools[process]

    def _tls_error(self, reason: str) -> StoreError:
        if "EOF" in reason:
            return PassingError(f"The cluster at {self.place} dropped the connection.")
        cure = "Name its authority's certificate in TERMDEX_CA_FILE." if "cert" in reason else "Is it http://?"
        return StoreError(f"No trusted TLS connection to {self.place}: {reason}. {cure}")

    def _network_error(self, error: Any) -> StoreError:
        from urllib3.exceptions import ConnectTimeoutError

        if not isinstance(error, ConnectTimeoutError):
            if self._has_answered or self._options["use_ssl"]:
                return PassingError(f"The cluster at {self.place} dropped the connection or timed out.")
            return PassingError(f"The cluster at {self.place} dropped the connection or timed out. Is it https://?")
        # A cluster that has answered before is restarting; one that never has is a wrong address.
        kind = PassingError if self._has_answered else UnavailableError
        return kind(f"Cannot reach the cluster at {self.place}: {error.__cause__ or 'timed out'}")


def encode(body: Any) -> bytes:
    """Half a surrogate pair, as from a command line in another encoding, becomes "?"."""
    return json.dumps(body, ensure_ascii=False).encode(errors="replace")


def decode(text: str | msgspec.Raw, shape: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=shape)
    except ValueError:
        # Another application's document may hold half a surrogate pair. One "?" for it keeps every offset.
        return msgspec.json.decode(encode(json.loads(text if isinstance(text, str) else bytes(text))), type=shape)
