"""Which values a facet shows, and in what order."""

import math
from collections.abc import Sequence

from termdex.store.query import FacetOrder, FacetValue, Query
from termdex.store.reader import Counts, Page
from termdex.store.table import TermTable

_ALL_YEARS = 1_000
_MANY_PAPERS = 5_000
# A term is generic if it is a topic of less than this share of the papers that have it.
_GENERIC_SHARE = 0.1
# A term of one paper in so many, or fewer, loses nothing for being common.
_RARE_ENOUGH = 30
_SINGLE_WORD = 0.7


def fields_for(facets: Sequence[str], size: int, order: FacetOrder) -> dict[str, int]:
    """How many values of each field a back end must count for these facets."""
    fields = {name: _ALL_YEARS if name == "year" else size for name in facets}
    if "terms" in fields:
        candidates = 2 * size + 20
        fields |= {"terms": size + 10, "topics": candidates} if order == "distinctive" else {"terms": candidates}
    return fields if size else {}


def facet(table: TermTable, query: Query, page: Page, name: str, size: int, order: FacetOrder) -> list[FacetValue]:
    if name == "terms":
        return table.labelled(best_terms(table, query, page, size, order))
    counts = page.counts.get(name, {})
    values = sorted(counts) if name == "year" else most_frequent(counts, size)
    return [FacetValue(value, str(value), counts[value]) for value in values]


def most_frequent(counts: Counts, size: int) -> Counts:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:size])


def best_terms(table: TermTable, query: Query, page: Page, size: int, order: FacetOrder, min_papers: int = 1) -> Counts:
    """The keys of the term facet, in order, with their exact counts."""
    topical = page.counts.get("topics", {})
    frequent = page.counts.get("terms", {})
    keys = list(frequent | topical)
    if order == "distinctive" and page.total > _MANY_PAPERS:
        # The generic words are the costliest to count, and would come last.
        telling = [key for key in keys if topical.get(key, 0) >= _GENERIC_SHARE * frequent.get(key, 0)]
        keys = telling if len(telling) >= size else keys
    if not keys:
        return {}
    counts = table.counts(keys) if query == Query() else table.reader.count_keys(query, keys)
    counts = {key: count for key, count in counts.items() if count >= min_papers}
    if order == "count":
        return most_frequent(counts, size)
    overall, papers = table.counts(keys), table.papers()
    weights = {key: distinction(key, counts[key], topical.get(key, 0), overall[key], papers) for key in counts}
    return {key: counts[key] for key in sorted(counts, key=lambda key: (-weights[key], key))[:size]}


def distinction(key: str, count: int, topical: int, overall: int, papers: int) -> float:
    """How much a term tells of some results.

    `count` of them have it and `topical` are about it; `overall` of the collection's `papers` have it.
    """
    overall = max(overall, count)
    aboutness = (min(topical, count) + 0.5) / (count + 2)
    # Titles can make "patient" a topic of many papers, but what nearly all have sets none apart. The ten extra papers
    # spare the subject of a tiny collection.
    rarity = math.log(min((max(papers, overall) + 10) / overall, _RARE_ENOUGH))
    weight = (count - 0.5) * (aboutness * rarity) ** 2 * math.sqrt(count / overall)
    return weight if " " in key else weight * _SINGLE_WORD
