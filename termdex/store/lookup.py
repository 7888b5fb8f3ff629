"""From what a user types to terms: autocomplete, and the long forms of an abbreviation."""

from termdex.store.facets import most_frequent
from termdex.store.fields import abbreviation_prefix
from termdex.store.query import FacetValue, Query
from termdex.store.reader import Counts
from termdex.store.syntax import parse
from termdex.store.table import TermTable
from termdex.tagging.folding import fold
from termdex.tagging.keys import possible_keys

_LONG_FORMS = 10
_LONGEST_ABBREVIATION = 15
_ABBREVIATIONS_PER_QUERY = 4
_LONGEST_PREFIX = 200


def long_forms(table: TermTable, abbreviation: str) -> list[FacetValue]:
    return table.labelled(_defined_as(table, abbreviation))


def long_forms_in(table: TermTable, query: Query) -> list[FacetValue]:
    """The long forms to offer for a query: of its terms, of its only word, or of its words with inner capitals."""
    phrases = [phrase for clause in parse(query.text) if not clause.excluded for phrase in clause.phrases]
    words = [phrase for phrase in phrases if len(phrases) == 1 or phrase[1:] != phrase[1:].lower()]
    shorts = [short for short in (*words, *query.terms, *query.any_terms) if " " not in short.strip()]
    found: Counts = {}
    for short in shorts[:_ABBREVIATIONS_PER_QUERY]:
        found |= _defined_as(table, short)
    return table.labelled({key: count for key, count in found.items() if key not in query.terms})


def _defined_as(table: TermTable, short: str) -> Counts:
    if len(short) > _LONGEST_ABBREVIATION:
        return {}
    prefix = abbreviation_prefix(short)
    found = table.reader.starting_with("abbreviations", prefix, _LONG_FORMS)
    return most_frequent({value.removeprefix(prefix): count for value, count in found.items()}, _LONG_FORMS)


def suggest(table: TermTable, typed: str, size: int) -> list[FacetValue]:
    typed = " ".join(typed[:_LONGEST_PREFIX].encode(errors="replace").decode().split())
    if not typed or not size:
        return []
    prefixes = [prefix for prefix in dict.fromkeys([fold(typed), *possible_keys(typed)]) if fold(prefix)]
    vocabulary = table.vocabulary()
    keys = [key for prefix in prefixes for key in vocabulary.matching(fold(prefix), size)]
    if len(set(keys)) < size:
        # Few common terms start so, which makes it cheap to go through all the rare ones that do.
        keys += [key for prefix in prefixes for key in table.reader.starting_with("topics", prefix, size)]
    defined = list(_defined_as(table, typed))[: max(1, size // 3)]
    counts = table.counts([*defined, *keys, *prefixes])
    ranked = dict.fromkeys([*defined, *most_frequent(counts, size)])
    return table.labelled({key: counts[key] for key in list(ranked)[:size] if counts[key]})
