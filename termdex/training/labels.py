"""From character ranges to a label on each token."""

from collections.abc import Iterable, Sequence

import numpy as np

from termdex.tagging.tokens import Tokens
from termdex.training.example import Example, Span
from termdex.training.matching import Matcher

UNKNOWN = "?"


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
    """For each text that was labelled by its keywords, the other places where it writes any paper's keyword."""
    matchers = {
        language: Matcher(
            {keyword for example in examples if example.language == language for keyword in example.keywords}, language
        )
        for language in {example.language for example in examples}
    }
    return [
        sorted(set(matchers[example.language].find(example.text)) - set(example.spans)) if example.keywords else []
        for example in examples
    ]


def _token_ranges(tokens: Tokens, spans: Iterable[Span]) -> Iterable[tuple[int, int]]:
    starts, ends = np.array(list(spans), dtype=np.int64).reshape(-1, 2).T
    firsts, stops = np.searchsorted(tokens.ends, starts, side="right"), np.searchsorted(tokens.starts, ends)
    return zip(firsts.tolist(), stops.tolist(), strict=True)
