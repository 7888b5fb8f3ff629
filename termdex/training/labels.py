"""From character ranges to a label on each token, and which tokens should have none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from termdex.tagging.crf_features import Features
from termdex.tagging.tokens import Tokens, tokenize
from termdex.training import pos
from termdex.training.example import Example, Span

UNKNOWN = "?"

_MODIFIERS = ("JJ", "VBG", "VBN")
# Ten in a million words of general language.
_COMMON_BAND = 8


def token_labels(tokens: Tokens, spans: Iterable[Span], unknown: Iterable[Span] = ()) -> list[str]:
    """B, I, O or UNKNOWN for each token of one text. Of spans that overlap, the longest is kept."""
    labels = ["O"] * len(tokens.words)
    for first, stop in sorted(_token_ranges(tokens, spans), key=lambda pair: (pair[0] - pair[1], pair[0])):
        if set(labels[first:stop]) == {"O"}:
            labels[first:stop] = ["B", *"I" * (stop - first - 1)]
    for first, stop in _token_ranges(tokens, unknown):
        labels[first:stop] = [UNKNOWN if label == "O" else label for label in labels[first:stop]]
    return labels


def likely_terms(examples: Sequence[Example]) -> list[list[Span]]:
    """For each text that was labelled by its keywords, its noun phrases that hold an uncommon word."""
    languages = {example.language for example in examples if example.keywords} & set(pos.LANGUAGES)
    features = {language: Features(pos.resources(language, frequency=True)) for language in languages}
    return [
        list(_uncommon_phrases(example, features[example.language]))
        if example.keywords and example.language in features
        else []
        for example in examples
    ]


def _uncommon_phrases(example: Example, features: Features) -> Iterator[Span]:
    tokens = tokenize([example.text])
    phrase = "[AN]*NA*" if example.language == "fr" else "[AN]*N"
    for start, stop in pairwise(tokens.sentences.tolist()):
        words = tokens.words[start:stop]
        classes = "".join(
            "N" if tag.startswith("NN") else "A" if tag in _MODIFIERS else "." for tag in features.tags(words)
        )
        for first, end in (match.span() for match in re.finditer(phrase, classes)):
            if min(map(features.band, words[first:end])) < _COMMON_BAND:
                yield int(tokens.starts[start + first]), int(tokens.ends[start + end - 1])


def _token_ranges(tokens: Tokens, spans: Iterable[Span]) -> Iterable[tuple[int, int]]:
    starts, ends = np.array(list(spans), dtype=np.int64).reshape(-1, 2).T
    firsts, stops = np.searchsorted(tokens.ends, starts, side="right"), np.searchsorted(tokens.starts, ends)
    return zip(firsts.tolist(), stops.tolist(), strict=True)
