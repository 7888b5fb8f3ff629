"""From a network's scores for each token to mentions, which may nest and which agree within a paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from termdex.tagging.folding import FUNCTION_WORDS
from termdex.tagging.spans import Floats, Spans
from termdex.tagging.tokens import Ints, Tokens, owners

# The most tokens in a mention.
WIDTH = 8
# For each token: a score for opening a span of each width, one for closing it, and one for joining the next token.
SCORES = 2 * WIDTH + 1

Hashes = NDArray[np.uint64]
_MIX = np.uint64(0x9E3779B97F4A7C15)

_NOT_INSIDE = frozenset('()[];:.?!“”«»"')
_MARKS = {*",/-–—'’‘=<>%&+*#$", "'s", "’s", "d'", "d’", "l'", "l’"}
_NOT_FIRST = frozenset(_MARKS | FUNCTION_WORDS - {"a", "in", "de"})
_NOT_LAST = frozenset(_MARKS - {"'s", "’s"} | FUNCTION_WORDS - {"a"})


class Thresholds(Struct, frozen=True):
    """The confidence that a term needs as one word, as a phrase, and when it stands inside another term."""

    word: float = 0.5
    phrase: float = 0.5
    nested: float = 0.5


def span_logits(scores: Any, arrays: Any) -> Any:
    """Turn `[SCORES, ..., tokens]` into `[WIDTH, ..., tokens]`: a logit for each span, by width and first token.

    `arrays` is NumPy, PyTorch or `keras.ops`, so that training and tagging share this. Spans that run past the end of
    their sentence get meaningless values.
    """
    logits, joined = [], 0
    for extra in range(WIDTH):
        logits.append(scores[extra] + arrays.roll(scores[WIDTH + extra], -extra, -1) + joined)
        joined = joined + arrays.roll(scores[2 * WIDTH], -extra, -1)
    return arrays.stack(logits)


def room(bounds: Ints) -> Ints:
    """For each token, how many tokens its sentence has left, itself included."""
    return np.repeat(bounds[1:], np.diff(bounds)) - np.arange(bounds[-1])


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def logit(chances: Floats) -> Floats:
    chances = chances.clip(1e-6, 1 - 1e-6)
    logits: Floats = np.log(chances / (1 - chances))
    return logits


def word_hashes(words: Sequence[str]) -> Hashes:
    """A hash of each word that is the same in every process. It ignores case, but tells WHO from who and As from as."""
    folded = (word if len(word) < 3 or (len(word) < 6 and word.isupper()) else word.lower() for word in words)
    return np.fromiter((xxh3_64_intdigest(word.encode(errors="replace")) for word in folded), np.uint64, len(words))


def decode(tokens: Tokens, hashes: Hashes, confidence: Floats, salience: Floats, limits: Sequence[Thresholds]) -> Spans:
    """Choose mentions, given logits by width and first token, each word's hash, and each paper's limits."""
    paper, left = owners(tokens.texts[::2]), room(tokens.sentences)
    needed = logit(np.array([(limit.word, limit.phrase, limit.nested) for limit in limits], np.float32))

    extra, first = _places(confidence >= needed.min(), left)
    sure = confidence[extra, first] >= needed[paper[first], np.minimum(extra, 1)]
    extra, first = extra[sure], first[sure]
    whole = [
        _is_whole(tokens.words[start:stop])
        for start, stop in zip(first.tolist(), (first + extra + 1).tolist(), strict=True)
    ]
    extra, first = extra[whole], first[whole]
    crossed, nested = overlaps(first, first + extra, confidence[extra, first])
    kept = ~crossed & (~nested | (confidence[extra, first] >= needed[paper[first], 2]))

    phrases = phrase_hashes(hashes, paper)
    extra, first = _everywhere(phrases, phrases[extra[kept], first[kept]], left)
    kept = ~overlaps(first, first + extra, confidence[extra, first])[0]
    extra, first = extra[kept], first[kept]
    return Spans(first, first + extra, sigmoid(confidence[extra, first]), sigmoid(salience[extra, first]))


def _is_whole(words: list[str]) -> bool:
    """Whether words can be a term, and are not a piece of one or of a list. "In vitro" and "hepatitis A" can."""
    return words[0] not in _NOT_FIRST and words[-1] not in _NOT_LAST and _NOT_INSIDE.isdisjoint(words)


def _places(chosen: NDArray[np.bool_], left: Ints) -> tuple[Ints, Ints]:
    """The chosen spans that fit in their sentences, in reading order."""
    extra, first = np.divmod(np.flatnonzero(chosen), max(chosen.shape[1], 1))
    first, extra = np.divmod(np.sort((first * WIDTH + extra)[extra < left[first]]), WIDTH)
    return extra, first


def overlaps(first: Ints, last: Ints, strength: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which spans partly overlap a stronger one, and which lie inside another."""
    crossed, nested = np.zeros(len(first), bool), np.zeros(len(first), bool)
    a, step = np.arange(len(first)), 1
    while len(a := a[a + step < len(first)]):
        a = a[first[a + step] <= last[a]]
        b = a + step
        holds, held = last[b] <= last[a], first[b] == first[a]
        nested[b[holds]] = nested[a[held]] = True
        crossed[np.where(strength[a] < strength[b], a, b)[~holds & ~held]] = True
        step += 1
    return crossed, nested


def phrase_hashes(hashes: Hashes, paper: Ints) -> Hashes:
    """A hash for each span that only the same words in the same paper share."""
    phrases = np.zeros((WIDTH, len(hashes)), np.uint64)
    phrases[0] = (hashes ^ (paper.astype(np.uint64) * _MIX)) * _MIX
    for extra in range(1, min(WIDTH, len(hashes))):
        phrases[extra, :-extra] = (phrases[extra - 1, :-extra] ^ hashes[extra:]) * _MIX
    return phrases


def _everywhere(phrases: Hashes, wanted: Hashes, left: Ints) -> tuple[Ints, Ints]:
    """Every span that spells a wanted phrase. A table of the hashes' top bits rules out most spans cheaply."""
    table = np.zeros(1 << 18, bool)
    table[wanted >> np.uint64(46)] = True
    extra, first = _places(table.take((phrases >> np.uint64(46)).view(np.int64)), left)
    found = np.isin(phrases[extra, first], wanted)
    return extra[found], first[found]
