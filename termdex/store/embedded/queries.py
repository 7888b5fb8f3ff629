"""Turns a query into tantivy's query objects. No user's text is ever parsed by tantivy."""

from collections.abc import Callable, Iterable

from tantivy import FieldType, Occur
from tantivy import Query as Match

from termdex.store.embedded.documents import SCHEMA, analyzers, hashed, id_token
from termdex.store.query import Query
from termdex.store.syntax import parse

_BOOSTS = {"title": 2.0, "abstract": 1.0}


def having(field: str, *values: str) -> Match:
    """Any of the values of a hashed field, scored by rarity."""
    return _any(numbered(field, hashed(value)) for value in values)


def numbered(field: str, number: int) -> Match:
    return Match.term_query(SCHEMA, field, number, "basic")


def spelt(field: str, value: str) -> Match:
    return Match.term_query(SCHEMA, f"{field}_text", value.encode(errors="replace").decode(), "basic")


def with_ids(ids: Iterable[str]) -> Match:
    return Match.term_set_query(SCHEMA, "id", [id_token(name) for name in ids])


def both(first: Match, second: Match) -> Match:
    return Match.boolean_query([(Occur.Must, first), (Occur.Must, second)])


def without(wanted: Match, unwanted: Match) -> Match:
    return Match.boolean_query([(Occur.Must, wanted), (Occur.MustNot, unwanted)])


def above(field: str, value: int) -> Match:
    return Match.range_query(SCHEMA, field, FieldType.Unsigned, value, None, include_lower=False)


def is_scored(query: Query) -> bool:
    """Whether the text or `any_terms` rank the hits."""
    return bool(query.any_terms) or any(not clause.excluded for clause in parse(query.text))


def has_phrase(query: Query) -> bool:
    """Whether matching must read positions, which makes it many times slower."""
    split = analyzers()["other"].analyze
    return any(len(split(phrase)) > 1 for clause in parse(query.text) for phrase in clause.phrases)


def to_match(query: Query, keys_of: Callable[..., list[str]]) -> Match:
    def term(*spellings: str) -> Match:
        keys = keys_of(*spellings)
        return _any([having("terms", *keys), having("aliases", *keys)])

    scored: list[Match] = []
    excluded: list[Match] = []
    filters = [term(spelling) for spelling in query.terms]
    for clause in parse(query.text):
        (excluded if clause.excluded else scored).append(_any(map(_phrase, clause.phrases)))
    if query.any_terms:
        scored.append(term(*query.any_terms))
    if query.not_terms:
        excluded.append(term(*query.not_terms))
    if query.year_from is not None or query.year_to is not None:
        filters.append(Match.range_query(SCHEMA, "year", FieldType.Integer, query.year_from, query.year_to))
    chosen = {
        "language": query.languages,
        "categories": query.categories,
        "venue": query.venues,
        "authors": query.authors,
    }
    filters += [having(field, *values) for field, values in chosen.items() if values]

    required = scored + [Match.const_score_query(match, 1.0) for match in filters] or [Match.all_query()]
    if len(required) == 1 and not excluded:
        return required[0]
    return Match.boolean_query([(Occur.Must, m) for m in required] + [(Occur.MustNot, m) for m in excluded])


def preferring(match: Match, topics: list[str]) -> Match:
    """The same papers, with those first that are about these keys."""
    bonuses = [(Occur.Should, Match.const_score_query(spelt("topics", key), 2.0)) for key in topics]
    return Match.boolean_query([(Occur.Must, match), *bonuses])


def _phrase(text: str) -> Match:
    matches = []
    for language, analyzer in analyzers().items():
        if words := analyzer.analyze(text):
            for field, boost in _BOOSTS.items():
                name = f"{field}_{language}"
                if len(words) == 1:
                    match = Match.term_query(SCHEMA, name, words[0], "freq")
                else:
                    match = Match.phrase_query(SCHEMA, name, [*words])
                matches.append(Match.boost_query(match, boost))
    return _any(matches)


def _any(matches: Iterable[Match]) -> Match:
    options = [(Occur.Should, match) for match in matches]
    return options[0][1] if len(options) == 1 else Match.boolean_query(options)
