"""Chooses thresholds, and the blend of a teacher's styles, on validation texts."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from termdex.tagging.decoding import Thresholds, decode, logit, word_hashes
from termdex.tagging.spans import Floats
from termdex.tagging.teacher import KEYWORDS, Settings, blended
from termdex.tagging.tokens import Tokens, owners
from termdex.training.example import Example
from termdex.training.scoring import Counts, paper_terms, pooled, quoted, term_list
from termdex.training.targets import tokens_of

# Below a tenth, ordinary words flood in, however well that scores on texts unlike those that the model learned from.
_LEVELS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9)
_BLEND_STEPS = 4
# Most of a paper's terms are not among its keywords, so against keywords recall counts for more than precision.
_KEYWORD_BETA = 3


class Validation:
    """Labelled texts in one language. Each style of labelling among them has an equal say."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.tokens = tokens_of(examples)
        self._examples, self._hashes = examples, word_hashes(self.tokens.words)
        self._paper = owners(self.tokens.texts[::2])

    def scores(self, logits: Floats, thresholds: Thresholds) -> dict[str, float]:
        spans = decode(self.tokens, self._hashes, logits, logits, [thresholds] * len(self._examples))
        found: list[set[str]] = [set() for _ in self._examples]
        columns = (self._paper[spans.first], self.tokens.starts[spans.first], self.tokens.ends[spans.last])
        for paper, start, end in zip(*(column.tolist() for column in columns), strict=True):
            found[paper].add(self._examples[paper].text[start:end])
        by_style = defaultdict(list)
        for example, mentions in zip(self._examples, found, strict=True):
            by_style[example.style].append((mentions, set(quoted(example.text, example.spans))))
        return {style: self._measure(style, pairs) for style, pairs in by_style.items()}

    def best_thresholds(self, logits: Floats) -> tuple[float, Thresholds]:
        """Climb one threshold at a time, from the best level for all three."""

        def judged(thresholds: Thresholds) -> tuple[float, Thresholds]:
            return float(np.mean(list(self.scores(logits, thresholds).values()))), thresholds

        best = max((judged(Thresholds(level, level, level)) for level in _LEVELS[::3]), key=lambda pair: pair[0])
        for name, step in product(("nested", "word", "phrase") * 2, (1, -1)):
            while 0 <= (place := _LEVELS.index(getattr(best[1], name)) + step) < len(_LEVELS):
                if (tried := judged(replace(best[1], **{name: _LEVELS[place]})))[0] <= best[0]:
                    break
                best = tried
        return best

    def _measure(self, style: str, pairs: list[tuple[set[str], set[str]]]) -> float:
        if style == "acter":
            found, gold = (set().union(*side) for side in zip(*pairs, strict=True))
            return term_list(found, gold).f1
        counts = pooled(paper_terms(*pair, self._examples[0].language) for pair in pairs)
        return _f_beta(counts, _KEYWORD_BETA if style == KEYWORDS else 1)


def thresholds_for(
    languages: Sequence[str], examples: Sequence[Example], logits_of: Callable[[Tokens], Floats]
) -> dict[str, Thresholds]:
    """A language with no validation texts keeps even odds."""
    chosen = dict.fromkeys(languages, Thresholds())
    for language in languages:
        if own := [example for example in examples if example.language == language]:
            validation = Validation(own)
            chosen[language] = validation.best_thresholds(logits_of(validation.tokens))[1]
    return chosen


def teacher_settings(
    languages: Sequence[str],
    styles: list[str],
    examples: Sequence[Example],
    chances: Floats,
    chosen: Mapping[str, list[float]],
) -> Settings:
    """The best thresholds, and blends where none was chosen, given the teacher's chances for the examples."""
    usable = np.array([style != KEYWORDS for style in styles], np.float32)
    blends = [
        (np.array(shares) / _BLEND_STEPS).astype(np.float32)
        for shares in product(range(_BLEND_STEPS + 1), repeat=len(styles))
        if sum(shares) == usable @ shares == _BLEND_STEPS
    ]
    spoken = np.array([example.language for example in examples])[owners(tokens_of(examples).texts[::2])]
    settings = Settings(styles, dict(chosen), {})
    for language in languages:
        candidates = [np.array(chosen[language], np.float32)] if language in chosen else blends
        blend, thresholds = np.mean(candidates, axis=0), Thresholds()
        if own := [example for example in examples if example.language == language]:
            validation, part = Validation(own), chances[:, :, spoken == language]
            tried = [validation.best_thresholds(logit(blended(part, styles, blend[None])[0])) for blend in candidates]
            best = int(np.argmax([score for score, _ in tried]))
            blend, thresholds = candidates[best], tried[best][1]
        settings.blend[language], settings.thresholds[language] = blend.tolist(), thresholds
    return settings


def _f_beta(counts: Counts, beta: float) -> float:
    return (1 + beta**2) * counts.right / max(counts.found + beta**2 * counts.gold, 1)
