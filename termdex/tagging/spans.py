"""What every kind of model gives: scored runs of tokens."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from termdex.tagging.tokens import Ints, Tokens

Floats = NDArray[np.float32]


class Spans(NamedTuple):
    """Mentions as token ranges `first[i]` to `last[i]` inclusive, ordered by `first` and then by `last`.

    `confidence` is how surely each is a term and `salience` how likely an author would make it a keyword, both from
    0 to 1. A model that cannot tell the two apart gives its confidence for both.
    """

    first: Ints
    last: Ints
    confidence: Floats
    salience: Floats


class SpanModel(Protocol):
    """Finds mentions. `tokens` holds two texts for each paper, its title and its abstract."""

    device: str

    def find(self, tokens: Tokens, languages: Sequence[str]) -> Spans:
        """The mentions in the papers, whose languages are given in order."""
