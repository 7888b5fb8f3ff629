"""The aggregations behind facets. Each field is a search of its own, and the cluster runs them side by side."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

from termdex.store.cluster.attached import year_in
from termdex.store.cluster.hits import Reply
from termdex.store.cluster.layout import Json, Layout
from termdex.store.cluster.queries import narrowed
from termdex.store.cluster.tags import LOTS
from termdex.store.facets import most_frequent
from termdex.store.reader import Counts

# Fields with millions of values are slow to count whole. Among more papers than this, their most frequent values are
# picked from a sample of so many, or of so many for each value that is wanted, and are then counted exactly.
_SAMPLES = {"terms": 15_000, "topics": 30_000, "authors": 100_000}
_SAMPLE_PER_VALUE = 30
# The caller counts these exactly itself.
_ESTIMATED = ("terms", "topics")
# Each of several shards offers this many more values than are wanted, to find one that is common on none.
_SHARD_MARGIN = 1_000
_CANDIDATES_PER_VALUE = 3
_VALUES_PER_SEARCH = 20


class Counting:
    """Counts values among the papers that match a query."""

    def __init__(self, search_all: Callable[[list[Json]], list[Reply]], layout: Layout, query: Json) -> None:
        self._search_all = search_all
        self._layout = layout
        self._query = query

    def frequent(self, sizes: Mapping[str, int], total: int, shards: int) -> dict[str, Counts]:
        """The most frequent values of each field. A count that may be too low is taken a second time."""
        lots = {name: self._lots(name, size, total) for name, size in sizes.items()}
        bodies = []
        for name, size in sizes.items():
            sample = {"range": {"termdex.lot": {"lt": lots[name]}}}
            wanted = size if name in _ESTIMATED or lots[name] == LOTS else size * _CANDIDATES_PER_VALUE
            aggregation = self._most_frequent(name, wanted, _SHARD_MARGIN if shards > 1 else wanted)
            bodies.append(_body(self._query if lots[name] == LOTS else narrowed(self._query, sample), aggregation))
        found = {}
        for name, reply in zip(sizes, self._search_all(bodies), strict=True):
            if name in _ESTIMATED:
                found[name] = {key: count * LOTS // lots[name] for key, count in _counts(reply).items()}
            else:
                found[name] = self._exact(name, reply, sampled=lots[name] < LOTS)
        return {
            name: _by_year(counts) if name == "year" else most_frequent(counts, sizes[name])
            for name, counts in found.items()
        }

    def starting_with(self, name: str, prefix: str, size: int) -> Counts:
        aggregation = self._most_frequent(name, size, _SHARD_MARGIN)
        pattern = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", prefix) + ".*"
        # Few papers match, so numbering all the field's values first would cost more than it saves.
        aggregation["terms"] |= {"include": pattern, "execution_hint": "map"}
        having = narrowed(self._query, {"prefix": {self._layout.fields[name]: prefix}})
        return most_frequent(self._exact(name, *self._search_all([_body(having, aggregation)])), size)

    def values(self, name: str, values: Sequence[Any]) -> Counts:
        """Exact on any number of shards. Each paper is tested for each value of a search, so searches take a few."""
        field, bodies = self._layout.fields[name], []
        for start in range(0, len(values), _VALUES_PER_SEARCH):
            some = values[start : start + _VALUES_PER_SEARCH]
            filters = {"filters": {"filters": [{"term": {field: value}} for value in some]}}
            bodies.append(_body(narrowed(self._query, {"terms": {field: some}}), filters))
        buckets = [bucket for reply in self._search_all(bodies) for bucket in reply.aggregations["values"]["buckets"]]
        return {
            value: bucket["doc_count"] for value, bucket in zip(values, buckets, strict=True) if bucket["doc_count"]
        }

    def _exact(self, name: str, reply: Reply, sampled: bool = False) -> Counts:
        unsure = sampled or reply.aggregations["values"].get("doc_count_error_upper_bound")
        return self.values(name, list(_counts(reply))) if unsure else _counts(reply)

    def _lots(self, name: str, size: int, total: int) -> int:
        # Papers that have not been tagged yet are in no lot, but they do have authors.
        if name not in _SAMPLES or (name not in _ESTIMATED and not self._layout.is_all_tagged):
            return LOTS
        return min(LOTS, ceil(LOTS * max(_SAMPLES[name], _SAMPLE_PER_VALUE * size) / total))

    def _most_frequent(self, name: str, size: int, margin: int) -> Json:
        field = self._layout.fields[name]
        if name == "year" and self._layout.year_is_date:
            years = {"field": field, "calendar_interval": "year", "format": "yyyy", "min_doc_count": 1}
            return {"date_histogram": years}
        # One more, in case the empty string is among them.
        return {"terms": {"field": field, "size": size + 1, "shard_size": size + 1 + margin}}


def _body(query: Json, aggregation: Json) -> Json:
    return {"query": query, "size": 0, "track_total_hits": False, "aggs": {"values": aggregation}}


def _counts(reply: Reply) -> Counts:
    buckets = reply.aggregations["values"]["buckets"]
    counts = {bucket.get("key_as_string", bucket["key"]): bucket["doc_count"] for bucket in buckets}
    counts.pop("", None)
    return counts


def _by_year(counts: Counts) -> Counts:
    """An attached index may hold its years, or whole dates, as text."""
    years: Counter[int] = Counter()
    for value, count in counts.items():
        if (year := value if isinstance(value, int) else year_in(value)) is not None:
            years[year] += count
    return dict(years)
