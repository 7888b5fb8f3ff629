"""The aggregations behind facets."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from termdex.store.cluster.attached import year_in
from termdex.store.cluster.layout import Json, Layout
from termdex.store.reader import Counts

# Each shard offers this many more values than are wanted, so that one which is common on none is still found.
_SHARD_MARGIN = 1_000

#: Runs aggregations over some papers.
Aggregate = Callable[[Json], Json]


def estimates(aggregate: Aggregate, layout: Layout, sizes: Mapping[str, int]) -> dict[str, Counts]:
    """The most frequent values of each field. On several shards, a count may be too low."""
    found = aggregate({name: _most_frequent(layout, name, size) for name, size in sizes.items()})
    return {name: _counts(found[name]) for name in sizes}


def exact(aggregate: Aggregate, layout: Layout, sizes: Mapping[str, int], prefix: str = "") -> dict[str, Counts]:
    """The most frequent values of each field, counted a second time if a shard may have left one out."""
    found = aggregate({name: _most_frequent(layout, name, size, prefix) for name, size in sizes.items()})
    unsure = [name for name in sizes if found[name].get("doc_count_error_upper_bound") and found[name]["buckets"]]
    if unsure:
        found |= aggregate({name: of_values(layout, name, list(_counts(found[name]))) for name in unsure})
    counts = {name: _counts(found[name]) for name in sizes}
    if "year" in counts:
        counts["year"] = _by_year(counts["year"])
    return counts


def count_values(aggregate: Aggregate, layout: Layout, name: str, values: Sequence[str]) -> Counts:
    return _counts(aggregate({name: of_values(layout, name, values)})[name])


def of_values(layout: Layout, name: str, values: Sequence[str]) -> Json:
    """Exact, because every shard has room for all the values."""
    return {"terms": {"field": layout.fields[name], "include": values, "size": len(values)}}


def _most_frequent(layout: Layout, name: str, size: int, prefix: str = "") -> Json:
    field = layout.fields[name]
    if name == "year" and layout.year_is_date:
        return {"date_histogram": {"field": field, "calendar_interval": "year", "format": "yyyy", "min_doc_count": 1}}
    # One more, in case the empty string is among them.
    terms: Json = {"field": field, "size": size + 1, "shard_size": size + _SHARD_MARGIN}
    if prefix:
        terms["include"] = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", prefix) + ".*"
    return {"terms": terms}


def _counts(aggregation: Json) -> Counts:
    counts = {bucket.get("key_as_string", bucket["key"]): bucket["doc_count"] for bucket in aggregation["buckets"]}
    counts.pop("", None)
    return counts


def _by_year(counts: Counts) -> Counts:
    """An attached index may hold its years, or whole dates, as text."""
    years: Counter[int] = Counter()
    for value, count in counts.items():
        if (year := value if isinstance(value, int) else year_in(value)) is not None:
            years[year] += count
    return dict(years)
