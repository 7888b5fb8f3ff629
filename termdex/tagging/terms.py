"""From mentions to each paper's ranked terms."""

from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

import numpy as np

from termdex.paper import TEXT_FIELDS, Mention, Term, in_reading_order
from termdex.tagging.abbreviations import find_abbreviations
from termdex.tagging.keys import term_key
from termdex.tagging.ranking import mention_weights, score
from termdex.tagging.spans import Spans
from termdex.tagging.tokens import Tokens, owners

# Part of `tagged_with`: raise it whenever the same mentions would give other terms or scores.
VERSION = 1


def collect_terms(
    texts: Sequence[tuple[str, str]], languages: Sequence[str], tokens: Tokens, spans: Spans
) -> list[list[Term]]:
    """Group each paper's mentions by key, best term first."""
    place = owners(tokens.texts)[spans.first]
    columns = (place % 2, tokens.starts[spans.first], tokens.ends[spans.last], mention_weights(tokens, spans, place))
    mentions = zip(*(column.tolist() for column in columns), strict=True)
    counts = np.diff(np.searchsorted(spans.first, tokens.texts[::2])).tolist()

    papers = []
    for text, language, count in zip(texts, languages, counts, strict=True):
        terms: dict[str, Term] = {}
        for field, start, end, weight in islice(mentions, count):
            label = text[field][start:end]
            key = term_key(label, language)
            mention = Mention(TEXT_FIELDS[field], start, end)
            if term := terms.get(key):
                if term.mentions[-1].field != mention.field:
                    # The abstract spells a term better than a title, with its capitals, does.
                    term.label = label
                term.mentions.append(mention)
                term.score += weight
            elif key:
                terms[key] = Term(key, label, weight, [mention])
        _fold_abbreviations(terms, text, language)
        ranked = sorted(terms.values(), key=attrgetter("score"), reverse=True)
        for term in ranked:
            term.score = score(term.score)
        papers.append(ranked)
    return papers


def _fold_abbreviations(terms: dict[str, Term], texts: tuple[str, str], language: str) -> None:
    """Count an abbreviation that the paper defines under its long form, if either is a term."""
    for field, text in zip(TEXT_FIELDS, texts, strict=True):
        for short_start, short_end, start, end in find_abbreviations(text):
            written, label = text[short_start:short_end], text[start:end]
            short_key, key = term_key(written, language), term_key(label, language)
            if key == short_key or not (short_key in terms or key in terms):
                continue
            short = terms.pop(short_key, None) or Term(short_key, written, 0, [])
            term = terms.setdefault(key, Term(key, label, 0, []))
            term.score += short.score
            singular = written.removesuffix("s") if written[-2].isupper() else written
            term.abbreviations = tuple(dict.fromkeys((*term.abbreviations, singular, *short.abbreviations)))
            defining = (Mention(field, start, end), Mention(field, short_start, short_end))
            term.mentions = in_reading_order(*term.mentions, *short.mentions, *defining)
