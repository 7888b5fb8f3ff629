"""A Query in the cluster's query language. Users' text only ever goes into values, never into syntax."""

from collections.abc import Callable
from typing import Any

from termdex.errors import InputError
from termdex.store.cluster.layout import Json, Layout
from termdex.store.query import Query
from termdex.store.syntax import parse

_TOPIC_BONUS = 2


def translate(query: Query, layout: Layout, keys_of: Callable[..., list[str]]) -> Json:
    """`keys_of` gives the keys that terms, as they were typed, stand for."""
    must: list[Json] = []
    must_not = list(layout.not_papers)
    for clause in parse(query.text):
        (must_not if clause.excluded else must).append(_any([layout.phrase(phrase) for phrase in clause.phrases]))

    def has(*terms: str) -> Json:
        return _any([{"terms": {layout.fields[name]: keys_of(*terms)}} for name in ("terms", "aliases")])

    filters = [has(term) for term in query.terms]
    must_not += [has(*query.not_terms)] if query.not_terms else []
    filters += [has(*query.any_terms)] if query.any_terms else []
    lists = {
        "language": query.languages,
        "categories": query.categories,
        "venue": query.venues,
        "authors": query.authors,
    }
    filters += [{"terms": {_field(layout, name): values}} for name, values in lists.items() if values]
    if query.year_from is not None or query.year_to is not None:
        filters.append(_years(query, layout))
    return {"bool": {"must": must, "filter": filters, "must_not": must_not}}


def preferring(query: Json, layout: Layout, topics: list[str], rarities: dict[str, float]) -> Json:
    """The same papers, ranked higher for being about one of `topics`, and by the rarity of each key that they have.

    The weights are given outright, because servers differ in whether a keyword scores by its rarity.
    """
    bonuses = [{"terms": {layout.fields["topics"]: [key], "boost": _TOPIC_BONUS}} for key in topics]
    bonuses += [{"terms": {layout.fields["terms"]: [key], "boost": rarity}} for key, rarity in rarities.items()]
    return {"bool": {"must": query, "should": bonuses}}


def order(query: Query, layout: Layout) -> list[Any]:
    """Best first or, where nothing scores, newest first."""
    if query.terms or query.any_terms or any(not clause.excluded for clause in parse(query.text)):
        return ["_score", *layout.tie_breakers]
    newest = [{layout.fields["year"]: "desc"}] if "year" in layout.fields else []
    return [*newest, *layout.tie_breakers]


def narrowed(query: Json, *filters: Json) -> Json:
    return {"bool": {"filter": [query, *filters]}}


def _any(queries: list[Json]) -> Json:
    return queries[0] if len(queries) == 1 else {"bool": {"should": queries}}


def _years(query: Query, layout: Layout) -> Json:
    # "Before the next year" also holds for a year's dates, whether they are mapped as dates or as keywords.
    ends = {"gte": query.year_from, "lt": None if query.year_to is None else query.year_to + 1}
    bounds = {name: f"{year:04}" for name, year in ends.items() if year is not None and year <= 9999}
    return {"range": {_field(layout, "year"): bounds | ({"format": "strict_year"} if layout.year_is_date else {})}}


def _field(layout: Layout, name: str) -> str:
    if name not in layout.fields:
        raise InputError(f"This index has no field to filter by {name}. Name one with `attach --{name}-field`.")
    return layout.fields[name]
