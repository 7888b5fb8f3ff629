"""The measures, as plain functions over spans and sets of terms. Each gives counts, which pool by adding."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from termdex.tagging.tokens import tokenize
from termdex.training.example import Span

if TYPE_CHECKING:
    from nltk.stem.api import StemmerI

_DETERMINERS = {
    "en": re.compile(r"^(?:the|an?|this|that|these|those) "),
    "fr": re.compile(r"^(?:(?:les?|la|une?|des|ces?|cette?) |l['’])"),
    "nl": re.compile(r"^(?:de|het|een|deze|dit|die|dat) "),
}


class Counts(NamedTuple):
    """`right` of the `found` answers are right, and they cover `recalled` of the `gold` ones."""

    right: int = 0
    found: int = 0
    recalled: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def pooled(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def exact(found: Iterable[object], gold: Iterable[object]) -> Counts:
    """Compare two sets. Over spans, this is the hard match."""
    answers, truth = set(found), set(gold)
    right = len(answers & truth)
    return Counts(right, len(answers), right, len(truth))


def soft(found: Collection[Span], gold: Collection[Span]) -> Counts:
    """A span counts when it shares a character with any span of the other side."""
    found, gold = set(found), set(gold)
    return Counts(len(_overlapping(found, gold)), len(found), len(_overlapping(gold, found)), len(gold))


def unseen(text: str, found: Collection[Span], gold: Collection[Span], known: Collection[str]) -> tuple[Counts, Counts]:
    """The hard and the soft match of OOV mentions: those whose lower-case text is not among the `known` terms."""
    new_found, new_gold = ({(a, b) for a, b in spans if plain(text[a:b]) not in known} for spans in (found, gold))
    right, recalled = _overlapping(new_found, gold), _overlapping(new_gold, found)
    return exact(new_found, new_gold), Counts(len(right), len(new_found), len(recalled), len(new_gold))


def token_match(text: str, found: Collection[Span], gold: Collection[Span]) -> Counts:
    """Compare the tokens that lie in a term."""
    tokens = tokenize([text])
    places = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
    return exact(_overlapping(places, found), _overlapping(places, gold))


def term_list(mentions: Iterable[str], gold: Iterable[str]) -> Counts:
    """ACTER's measure: all the mentions of a corpus, in lower case, against its list of terms."""
    return exact(map(plain, mentions), map(plain, gold))


def paper_terms(found: Iterable[str], gold: Iterable[str], language: str = "en") -> Counts:
    """One text's set of mentions against its gold set, in lower case and without a leading determiner."""
    return exact((bare(term, language) for term in found), (bare(term, language) for term in gold))


def at_k(ranked: Sequence[str], keywords: Iterable[str], k: int = 10, language: str = "en") -> Counts:
    """The first `k` terms with different stems against all of a paper's keywords, whether or not its text has them."""
    best = list(dict.fromkeys(stemmed(term, language) for term in ranked))[:k]
    return exact(best, (stemmed(keyword, language) for keyword in keywords))


def quoted(text: str, spans: Iterable[Span]) -> list[str]:
    return [text[start:end] for start, end in spans]


def plain(term: str) -> str:
    return " ".join(term.lower().split())


def bare(term: str, language: str) -> str:
    determiner = _DETERMINERS.get(language)
    return determiner.sub("", plain(term)) if determiner else plain(term)


def stemmed(term: str, language: str) -> str:
    return " ".join(_stem(word, language) for word in term.lower().split())


@lru_cache(maxsize=100_000)
def _stem(word: str, language: str) -> str:
    return str(_stemmer(language).stem(word))


@cache
def _stemmer(language: str) -> "StemmerI":
    from nltk.stem import PorterStemmer, SnowballStemmer

    name = {"fr": "french", "nl": "dutch"}.get(language)
    return SnowballStemmer(name) if name else PorterStemmer()


def _overlapping(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    ordered = sorted(others)
    starts = [start for start, _ in ordered]
    reach = [0, *accumulate((end for _, end in ordered), max)]
    return [(start, end) for start, end in spans if reach[bisect_left(starts, end)] > start]
