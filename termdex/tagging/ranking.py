"""How much a paper is about each of its terms. The factors were chosen on validation papers: see docs/models.md."""

import numpy as np
from numpy.typing import NDArray

from termdex.tagging.decoding import overlaps
from termdex.tagging.spans import Spans
from termdex.tagging.tokens import Ints, Tokens

_ONE_WORD = 0.35
# A mention inside another says little: the paper is about the longer term.
_NESTED = 0.2
_IN_TITLE = 1.5
# A mention so many tokens into a paper counts for half.
_HALFWAY = 200
# The weight that gives a score of a half.
_MIDDLE = 0.25


def mention_weights(tokens: Tokens, spans: Spans, text: Ints) -> NDArray[np.float64]:
    """What each mention adds to its term's weight. `text` numbers the title or abstract that holds it."""
    weights: NDArray[np.float64] = (spans.salience * np.sqrt(spans.confidence)).astype(np.float64)
    weights[spans.first == spans.last] *= _ONE_WORD
    weights[overlaps(spans.first, spans.last, spans.confidence)[1]] *= _NESTED
    weights[text % 2 == 0] *= _IN_TITLE
    weights /= 1 + (spans.first - tokens.texts[text - text % 2]) / _HALFWAY
    return weights


def score(weight: float) -> float:
    """A term's weight as a score between 0 and 1, in three decimals."""
    return int(999 * weight / (weight + _MIDDLE) + 1) / 1000
