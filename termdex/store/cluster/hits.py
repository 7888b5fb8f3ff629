"""Search replies, and the way from one page of hits to the next."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Raw, Struct, field

from termdex.errors import StoreError, UnavailableError
from termdex.store.cluster.connection import Connection
from termdex.store.cluster.elasticsearch import close_point_in_time, open_point_in_time
from termdex.store.cluster.refusals import RefusedError

_PAGE = 500
# Long enough for a throttled re-tag, or an export read through a pager, to ask for its next page.
_KEEP_ALIVE = "1h"


class Hit(Struct, gc=False):
    index: str = field(name="_index")
    id: str = field(name="_id")
    source: Raw = field(name="_source", default=Raw(b"{}"))
    routing: str | None = field(name="_routing", default=None)
    seq_no: int = field(name="_seq_no", default=-1)
    primary_term: int = field(name="_primary_term", default=0)
    version: int = field(name="_version", default=1)
    sort: list[Any] = []

    def address(self) -> dict[str, Any]:
        """What aims a bulk action at this document."""
        return {"_index": self.index, "_id": self.id} | ({} if self.routing is None else {"routing": self.routing})

    def guard(self) -> dict[str, Any]:
        """What aims it at this very version."""
        return self.address() | {"if_seq_no": self.seq_no, "if_primary_term": self.primary_term}


class _Total(Struct):
    value: int = 0


class _Shards(Struct):
    total: int = 1


class _Hits(Struct):
    total: _Total = field(default_factory=_Total)
    hits: list[Hit] = []


class _HasHits(Struct):
    hits: _Hits = field(default_factory=_Hits)


class Bucket(Struct, gc=False):
    doc_count: int
    key: Any = None
    key_as_string: str = ""
    first: _HasHits = field(default_factory=_HasHits)


class Aggregation(Struct):
    buckets: list[Bucket]
    doc_count_error_upper_bound: int = 0


class Reply(_HasHits):
    shards: _Shards = field(name="_shards", default_factory=_Shards)
    aggregations: dict[str, Aggregation] = {}
    terminated_early: bool = False
    pit_id: str = ""
    status: int = 200
    error: Any = None


class Place(Struct, array_like=True):
    """A place in a list of hits whose last sort value is an integer that is unique only within a shard.

    Hits from other shards may tie with the last one given, so the next page starts just before the tie and leaves
    out those `given`. That needs no field of ours in the documents, and no server's own tie-breaker.
    """

    sort: list[int | float | str | None] = []
    given: list[tuple[str, str]] = []

    def fits(self, sort: list[object]) -> bool:
        """Whether a list in this order could have such a place."""
        if len(self.sort) != len(sort) or not isinstance(self.sort[-1], int) or abs(self.sort[-1]) >= 2**62:
            return False
        return isinstance(self.sort[0], float) == (sort[0] == "_score")

    def request(self, body: dict[str, Any], size: int) -> dict[str, Any]:
        if not self.sort:
            return {**body, "size": size}
        *first, last = self.sort
        return {**body, "size": size + len(self.given), "search_after": [*first, int(last or 0) - 1]}

    def new(self, reply: Reply) -> list[Hit]:
        return [hit for hit in reply.hits.hits if (hit.index, hit.id) not in self.given]

    def after(self, hits: list[Hit]) -> "Place":
        sort = hits[-1].sort
        tied = [(hit.index, hit.id) for hit in hits if hit.sort == sort]
        return Place(sort, tied + self.given if sort == self.sort else tied)


class ViewLostError(UnavailableError):
    """The cluster dropped the view of the papers that a long read was going through."""


def search(cluster: Connection, path: str, body: dict[str, Any], patience: float | None = None, **params: str) -> Reply:
    """A missing shard is an error, never a smaller count."""
    params["allow_partial_search_results"] = "false"
    reply: Reply = cluster.retrying(lambda: cluster.send("POST", f"{path}/_search", body, Reply, **params), patience)
    return reply


def walk(cluster: Connection, path: str, query: dict[str, Any], source: bool | list[str] = True) -> Iterator[Hit]:
    """Every matching document once, as it was when the walk began, with what a guarded update needs."""
    point = open_point_in_time(cluster, path, _KEEP_ALIVE)
    body = {"query": query, "sort": ["_doc"], "_source": source, "track_total_hits": False}
    body |= {"seq_no_primary_term": True, "version": True}
    place = Place()
    try:
        while True:
            reply = search(cluster, "", place.request({**body, "pit": {"id": point, "keep_alive": _KEEP_ALIVE}}, _PAGE))
            point, hits = reply.pit_id or point, place.new(reply)
            yield from hits
            if len(hits) < _PAGE:
                return
            place = place.after(hits)
    except RefusedError as error:
        if error.kind != "search_context_missing_exception":
            raise
        raise ViewLostError(f"The cluster at {cluster.place} lost its place in the papers; run this again.") from None
    finally:
        with suppress(StoreError):
            close_point_in_time(cluster, point)
