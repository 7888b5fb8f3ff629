"""Scores anything that finds terms against a corpus, by every measure that the corpus allows."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from termdex.ingest.batch import tag_papers
from termdex.paper import Paper
from termdex.tagging.tagger import Tagger
from termdex.training import scoring
from termdex.training.corpora import Corpus
from termdex.training.example import Example, Span
from termdex.training.scoring import Counts
from termdex.training.views import joined

CUTS = (5, 10)

_RESAMPLES = 1000
_BATCH = 64


class Found(NamedTuple):
    """One text's terms, best first, and the ranges of their mentions if the extractor tells them."""

    terms: list[str]
    spans: list[Span] | None = None


Extractor = Callable[[Sequence[Example]], list[Found]]


class Score(Struct):
    """Percentages, with a 95% bootstrap interval of F1, and how many answers were found and expected."""

    measure: str
    precision: float
    recall: float
    f1: float
    interval: tuple[float, float]
    found: int
    gold: int


def tagging_with(tagger: Tagger) -> Extractor:
    """An extractor that tags as `termdex tag` does."""

    def extract(examples: Sequence[Example]) -> list[Found]:
        found = []
        for start in range(0, len(examples), _BATCH):
            papers = [_paper(example) for example in examples[start : start + _BATCH]]
            tag_papers(tagger, papers, keep_raw=True)
            found += [Found([term.label for term in paper.terms], joined(paper)[1]) for paper in papers]
        return found

    return extract


def _paper(example: Example) -> Paper:
    title, _, abstract = example.text.partition("\n\n")
    if example.style in ("keywords", "list") and title:
        return Paper(title=title, abstract=abstract, language=example.language)
    return Paper(abstract=example.text, language=example.language)


def evaluate(
    corpus: Corpus, extractor: Extractor, *, known: Collection[str] | None = None, cuts: Sequence[int] = CUTS
) -> list[Score]:
    """`known` is the model's training terms, for the OOV scores; `cuts` is the k of each F1@k."""
    answers = extractor(corpus.examples)
    units: dict[str, list[Counts]] = {}
    pool: set[str] = set()
    for example, found in zip(corpus.examples, answers, strict=True):
        mentions = found.terms if found.spans is None else scoring.quoted(example.text, found.spans)
        pool.update(map(scoring.plain, mentions))
        for measure, counts in _measures(example, found, mentions, known, cuts):
            units.setdefault(measure, []).append(counts)
    for measure, gold in corpus.term_lists.items():
        # A resample of texts would have a shorter list than the corpus has, so here the terms are resampled.
        terms = set(map(scoring.plain, gold))
        units[measure] = [scoring.exact({term} & pool, {term} & terms) for term in pool | terms]
    return [_score(measure, counts) for measure, counts in units.items()]


def _measures(
    example: Example, found: Found, mentions: list[str], known: Collection[str] | None, cuts: Sequence[int]
) -> Iterator[tuple[str, Counts]]:
    if found.spans is not None:
        yield "hard spans", scoring.exact(found.spans, example.spans)
        yield "soft spans", scoring.soft(found.spans, example.spans)
        if known is not None:
            hard, soft = scoring.unseen(example.text, found.spans, example.spans, known)
            yield "OOV hard spans", hard
            yield "OOV soft spans", soft
        yield "tokens", scoring.token_match(example.text, found.spans, example.spans)
    yield "paper terms", scoring.paper_terms(mentions, scoring.quoted(example.text, example.spans), example.language)
    for k in cuts if example.keywords else ():
        yield f"keywords@{k}", scoring.at_k(found.terms, example.keywords, k, example.language)


def _score(measure: str, units: list[Counts]) -> Score:
    total = scoring.pooled(units)
    interval = (0.0, 0.0)
    if units:
        rows, times = np.unique(units, axis=0, return_counts=True)
        resamples = np.random.default_rng(0).multinomial(len(units), times / len(units), _RESAMPLES) @ rows
        low, high = np.percentile([Counts(*counts).f1 for counts in resamples.tolist()], [2.5, 97.5]).tolist()
        interval = (_percent(low), _percent(high))
    precision, recall, f1 = map(_percent, (total.precision, total.recall, total.f1))
    return Score(measure, precision, recall, f1, interval, total.found, total.gold)


def _percent(share: float) -> float:
    return round(100 * share, 2)
