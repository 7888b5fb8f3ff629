"""How much a paper is about each of its terms."""

import numpy as np
from numpy.typing import NDArray

from termdex.tagging.spans import Spans
from termdex.tagging.tokens import Tokens


def mention_weights(tokens: Tokens, spans: Spans) -> NDArray[np.float64]:
    """What each mention adds to its term's weight."""
    return spans.salience.astype(np.float64)


def score(weight: float) -> float:
    """A term's weight as a score from 0 to 1, in three decimals."""
    return int(1000 * weight / (weight + 1)) / 1000
