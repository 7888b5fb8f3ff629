"""More text to distil on: real sentences with their rarer words swapped for others that end the same.

A student knows only the words that it has seen the teacher label, and a language may have little text to hand.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle

from msgspec.structs import replace
from wordfreq import get_frequency_dict

from termdex.training.example import Example

_WORD = re.compile(r"\b[^\W\d_]{5,}\b")
_RARER_THAN = 3e-5
_SHARE_SWAPPED = 0.6


def varied(examples: Sequence[Example], language: str, characters: int, seed: int) -> Iterator[Example]:
    """About this much made-up text, from the examples in this language."""
    chance, frequencies = random.Random(seed), get_frequency_dict(language)
    by_ending: defaultdict[str, list[str]] = defaultdict(list)
    for word, frequency in frequencies.items():
        if frequency < _RARER_THAN and _WORD.fullmatch(word):
            # Long words are more often technical, and short rare ones more often names.
            by_ending[word[-3:]] += [word] * (1 if len(word) < 8 else 3)

    def swap(match: re.Match[str]) -> str:
        word = match[0].lower()
        if frequencies.get(word, 0) >= _RARER_THAN or chance.random() > _SHARE_SWAPPED:
            return match[0]
        other = chance.choice(by_ending.get(word[-3:], [word]))
        return other if match[0].islower() else other.capitalize()

    sources = [example for example in examples if example.language == language and example.text]
    chance.shuffle(sources)
    for example in cycle(sources):
        yield replace(example, text=_WORD.sub(swap, example.text))
        if (characters := characters - len(example.text)) <= 0:
            return
