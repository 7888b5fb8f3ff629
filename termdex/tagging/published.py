"""What Le and Sadat's BiLSTM does differently: it reads sentences without their stop words, and gives B, I and O."""

from collections.abc import Collection

import numpy as np

from termdex.tagging.spans import Floats, Spans
from termdex.tagging.tokens import Ints, Tokens

OUTSIDE, BEGIN, INSIDE = range(3)


def without_stop_words(tokens: Tokens, stop_words: Collection[str]) -> tuple[Ints, Ints]:
    """The places of the tokens that are read, and the bounds of the sentences among them."""
    kept = np.flatnonzero([word.lower() not in stop_words and any(map(_is_latin, word)) for word in tokens.words])
    return kept, np.unique(np.searchsorted(kept, tokens.sentences))


def decode_tags(kept: Ints, sentences: Ints, logits: Floats) -> Spans:
    """A mention spans the original text, with any stop words that stood inside it."""
    tags = logits.argmax(axis=0)
    chances = 1 - 1 / np.exp((logits - logits[OUTSIDE]).clip(max=30)).sum(axis=0)
    joins = (tags == INSIDE) & (np.roll(tags, 1) != OUTSIDE)
    joins[sentences[:-1]] = False
    first = np.flatnonzero((tags != OUTSIDE) & ~joins)
    last = np.flatnonzero((tags != OUTSIDE) & ~np.roll(joins, -1))
    return Spans(kept[first], kept[last], chances[first], chances[first])


def _is_latin(character: str) -> bool:
    return character <= "\u024f" and character.isprintable()
