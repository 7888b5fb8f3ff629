"""The papers that workers could not store, kept whole with their cause until someone replays or discards them."""

from collections.abc import Iterator

import msgspec

from termdex.worker.broker import Broker
from termdex.worker.ledger import Kind

# Producers stop here, so that a fault which fails every paper cannot fill Redis.
LIMIT = 10_000


class Failure(msgspec.Struct):
    """`item` is the paper as it was queued, with its revision, so that a late replay overwrites nothing newer."""

    id: str
    cause: str
    kind: Kind
    fingerprint: str
    item: msgspec.Raw


class Failures:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._key = f"{broker.prefix}failures"

    def count(self) -> int:
        return int(self._broker.call("XLEN", self._key))

    def newest_first(self) -> Iterator[tuple[str, Failure]]:
        """Each failure that there is now, with the key that removes it."""
        before = "+"
        while page := self._broker.call("XREVRANGE", self._key, before, "-", "COUNT", 20):
            for key, fields in page:
                yield key, msgspec.json.decode(fields["failure"], type=Failure)
            before = f"({page[-1][0]}"

    def remove(self, key: str) -> None:
        self._broker.call("XDEL", self._key, key)
