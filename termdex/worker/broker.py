"""The connection to Redis, and the names that one index has there."""

import re
from collections.abc import Callable
from typing import Any

import redis
from redis.backoff import ConstantBackoff
from redis.client import Pipeline
from redis.retry import Retry

from termdex.errors import InputError, UnavailableError
from termdex.store.cluster.address import without_secrets

TIMEOUT = 10


class Broker:
    """Redis as one index uses it. After a first answer, a call outlasts an outage of `patience` seconds."""

    def __init__(self, url: str, index: str, patience: int = 0) -> None:
        self.url = url
        self.index = index
        self.prefix = f"termdex:{index}:"
        try:
            # An unescaped password would otherwise be read, and reported, as a host or a port.
            if not re.fullmatch(r"rediss?://[^/?#]+(/\d*)?(\?[^@]*)?", url):
                raise ValueError
            self._client = redis.Redis.from_url(
                url, decode_responses=True, socket_timeout=TIMEOUT, socket_connect_timeout=TIMEOUT
            )
        except ValueError:
            raise InputError(
                "--broker takes a URL like redis://HOST:6379/0, with any password percent-encoded"
            ) from None
        self._patience = patience
        self._retry = Retry(ConstantBackoff(1), 0)

    def call(self, *command: str | bytes | float, **options: Any) -> Any:
        """The reply to one command."""
        return self._patiently(lambda: self._client.execute_command(*command, **options))  # type: ignore[no-untyped-call]

    def together(self, fill: Callable[[Pipeline], object]) -> list[Any]:
        """The replies to the commands that `fill` puts in one transaction."""

        def transact() -> list[Any]:
            with self._client.pipeline() as pipe:
                fill(pipe)
                return pipe.execute()

        return list(self._patiently(transact))

    def script(self, source: str, *arguments: str | bytes | float) -> Any:
        """Run a Lua script, in which `P` is the prefix of our keys and `now` the server's clock.

        One clock for all, so that machines which disagree on the time agree on a lease.
        """
        preamble = "local P, time = KEYS[1], redis.call('TIME'); local now = time[1] + time[2] / 1e6\n"
        return self.call("EVAL", preamble + source, 1, self.prefix, *arguments)

    def is_persistent(self) -> bool:
        """Whether Redis writes every change to disk. A managed service that does not say is taken to."""
        return bool(self.call("INFO", "persistence").get("aof_enabled", True))

    def _patiently(self, request: Callable[[], Any]) -> Any:
        try:
            reply = self._retry.call_with_retry(request, lambda _: None)
        except redis.RedisError as error:
            raise UnavailableError(f"cannot use Redis at {without_secrets(self.url)}: {error}") from None
        self._retry.update_retries(self._patience)
        return reply
