"""Labelled texts as the arrays that the networks learn from: a mark for each span, by width and first token."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from termdex.tagging.decoding import WIDTH, phrase_hashes, room, word_hashes
from termdex.tagging.spans import Floats
from termdex.tagging.teacher import KEYWORDS
from termdex.tagging.tokens import Tokens, owners, tokenize
from termdex.training.example import Example, Span

Marks = NDArray[np.bool_]

GLOSSARY = "glossary"
# A target that adds nothing to the loss.
UNKNOWN = -1

# A phrase belongs in the glossary if it is a keyword in this share of the papers that write it.
_KEYWORD_SHARE = 0.05


def styles_of(examples: Sequence[Example]) -> list[str]:
    styles = {example.style for example in examples}
    return sorted(styles | {GLOSSARY} if KEYWORDS in styles else styles)


def languages_of(examples: Sequence[Example]) -> list[str]:
    return sorted({example.language for example in examples})


def tokens_of(examples: Sequence[Example]) -> Tokens:
    """Each example as a paper with no title."""
    return tokenize([field for example in examples for field in ("", example.text)])


def span_marks(tokens: Tokens, spans: Sequence[Sequence[Span]]) -> Marks:
    """Mark each text's spans, leaving out those that are too wide or that cut a token."""
    marks = np.zeros((WIDTH, len(tokens.words)), bool)
    bounds = tokens.texts[::2].tolist()
    for places, begin, stop in zip(spans, bounds, bounds[1:], strict=False):
        firsts = dict(zip(tokens.starts[begin:stop].tolist(), range(begin, stop), strict=True))
        lasts = dict(zip(tokens.ends[begin:stop].tolist(), range(begin, stop), strict=True))
        for start, end in places:
            if start in firsts and end in lasts and 0 <= lasts[end] - firsts[start] < WIDTH:
                marks[lasts[end] - firsts[start], firsts[start]] = True
    return marks


def span_targets(tokens: Tokens, confidence: Floats, salience: Floats) -> NDArray[np.float16]:
    """A student's targets by first token, width and channel. Spans that leave their sentence are unknown."""
    targets = np.array([confidence, salience], np.float16).T
    targets[np.arange(WIDTH) >= room(tokens.sentences)[:, None]] = UNKNOWN
    return np.ascontiguousarray(targets)


def glossary_marks(tokens: Tokens, keywords: Marks) -> Marks:
    """Mark any paper's keyword wherever it is written, which covers far more terms than a paper's own keywords do."""
    paper = owners(tokens.texts[::2])
    phrases = phrase_hashes(word_hashes(tokens.words), np.zeros_like(paper))
    glossary = np.unique(phrases[keywords])
    entry = np.searchsorted(glossary, phrases).clip(max=len(glossary) - 1)
    written = glossary[entry] == phrases

    def papers_with(marks: Marks) -> NDArray[np.int64]:
        pairs = np.unique(paper[np.nonzero(marks)[1]] * len(glossary) + entry[marks])
        return np.bincount(pairs % len(glossary), minlength=len(glossary))

    marks: Marks = written & (papers_with(keywords) >= _KEYWORD_SHARE * papers_with(written))[entry]
    return marks
