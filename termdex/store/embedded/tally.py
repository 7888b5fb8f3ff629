"""Counts the values of a field among some papers.

Going through every value of a million papers takes seconds. So the candidates for a facet come from a fixed random
sample of the papers, and then each candidate is counted exactly, in all of them.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from tantivy import Query as Match
from tantivy import Searcher

from termdex.store.embedded import queries
from termdex.store.embedded.documents import HASHED, LOTS, hashed, to_record
from termdex.store.facets import most_frequent
from termdex.store.reader import Counts

# A sample has between so many papers and twice as many. Other fields have few values, and are counted in full.
_SAMPLES = {"terms": 2_500, "topics": 20_000, "authors": 40_000}
_ESTIMATES_WILL_DO = ("terms", "topics")
# Up to so many papers, segments report all their values. Past that, a frequent value stands out in every segment.
_FEW_PAPERS = {"terms": 1_000}
_FEW_PAPERS_OTHERWISE = 4_000
_VALUES_PER_SEGMENT = 1_000
# The fields that are not sampled mostly fit whole, which spares recounting their very frequent values.
_VALUES_PER_SEGMENT_UNSAMPLED = 10_000
_MAX_NAMES = 200_000


def count(searcher: Searcher, match: Match) -> int:
    result: Any = searcher.search(match, 1, order_by_field="serial")
    return int(result.count)


class Tally:
    """`match` selects the papers, or is None for all. `is_slow` says that it should be run as seldom as can be."""

    def __init__(self, searcher: Searcher, names: dict[int, str], match: Match | None, is_slow: bool) -> None:
        self._searcher = searcher
        self._names = names
        self._match = match
        self._is_slow = is_slow

    def frequent(self, total: int, sizes: Mapping[str, int]) -> dict[str, Counts]:
        """So many of each field's most frequent values, given the number of papers."""
        lots = {field: min((total // (2 * _SAMPLES.get(field, total + 1))).bit_length(), LOTS) for field in sizes}
        found = {}
        for lot in set(lots.values()):
            request = {field: _top(field, size, total) for field, size in sizes.items() if lots[field] == lot}
            sample = self._among(queries.numbered("lot", lot)) if lot else self._match or Match.all_query()
            for field, reply in self._searcher.aggregate(sample, request).items():
                counts = {row["key"]: row["doc_count"] << lot for row in reply["buckets"]}
                # Each segment reports only its own top values, so a sum can fall short.
                if field not in _ESTIMATES_WILL_DO and (lot or reply.get("doc_count_error_upper_bound")):
                    counts = self.recount(field, counts)
                best = most_frequent(counts, sizes[field])
                found[field] = most_frequent({self._name(field, number): best[number] for number in best}, len(best))
        return found

    def recount(self, field: str, numbers: Iterable[int]) -> Counts:
        """Exactly how many of the papers have each hash."""
        if self._match and self._is_slow:
            request = {str(number): {"filter": f"{field}:{number}"} for number in numbers}
            return {int(name): row["doc_count"] for name, row in self._searcher.aggregate(self._match, request).items()}
        return {number: count(self._searcher, self._among(queries.numbered(field, number))) for number in numbers}

    def _among(self, match: Match) -> Match:
        return queries.both(self._match, match) if self._match else match

    def _name(self, field: str, number: int) -> str | int:
        """The value behind a hash, from a paper that has it."""
        if field not in HASHED:
            return number
        if name := self._names.get(number):
            return name
        if len(self._names) > _MAX_NAMES:
            self._names.clear()
        field = "terms" if field == "topics" else field
        [(_, address)] = self._searcher.search(queries.numbered(field, number), 1, count=False).hits
        names = {hashed(value): value for value in HASHED[field](to_record(self._searcher.doc(address)).decode())}
        self._names.update(names)
        return names[number]


def _top(field: str, size: int, total: int) -> dict[str, Any]:
    candidates = size if field in _ESTIMATES_WILL_DO else 2 * size + 10
    few = total <= _FEW_PAPERS.get(field, _FEW_PAPERS_OTHERWISE)
    usual = _VALUES_PER_SEGMENT if field in _SAMPLES else _VALUES_PER_SEGMENT_UNSAMPLED
    per_segment = 1_000_000 if few else max(2 * candidates, usual)
    return {"terms": {"field": field, "size": candidates, "segment_size": per_segment}}
