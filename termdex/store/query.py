"""What a search asks for, and what it gets back."""

from typing import Literal

from msgspec import Struct

from termdex.paper import Paper

FACETS = ("terms", "year", "language", "categories", "venue", "authors")

FacetOrder = Literal["distinctive", "count"]


class Query(Struct, frozen=True, kw_only=True):
    """Selects papers. Every part that is set must hold; within one filter's list, any value may.

    `text` is stemmed words and "quoted phrases". Terms may be given in any spelling.
    """

    text: str = ""
    terms: tuple[str, ...] = ()
    any_terms: tuple[str, ...] = ()
    not_terms: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    languages: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    venues: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()


class FacetValue(Struct):
    """One line of a facet, with the exact number of matching papers."""

    key: str | int
    label: str
    count: int


class Results(Struct):
    """One page of hits. `next` is the cursor of the page after it, if there is one."""

    total: int
    hits: list[Paper]
    facets: dict[str, list[FacetValue]]
    next: str | None = None
    long_forms: list[FacetValue] = []
