"""The CRF's features, for training and for tagging: B, J and K of Chaimongkol, Stenetorp and Aizawa, and our own."""

import gzip
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from nltk.stem import PorterStemmer
from nltk.tag import PerceptronTagger

# Adjectives, adverbs, foreign words, nouns, proper nouns, numbers, gerunds and past participles.
_LEXICON_TAGS = ("JJ", "RB", "FW", "NN", "CD", "VBG", "VBN")
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
# Each is matched against the whole of a word's pattern, in which 0, a and A stand for digits and letters.
_FLAGS = {
    name: re.compile(expression)
    for name, expression in {
        "two digits": "00",
        "four digits": "0000",
        "digits and letters": "(?=.*0)(?=.*[aA])[0aA]+",
        "digits and hyphens": "(?=.*0)(?=.*-)[0-]+",
        "digits and slashes": "(?=.*0)(?=.*/)[0/]+",
        "digits and commas or colons": "(?=.*0)(?=.*[,:])[0,:]+",
        "digits and dots": r"(?=.*0)(?=.*\.)[0.]+",
        "capitals and dots": r"(?=.*A)(?=.*\.)[A.]+",
        "initial capital": "A.*",
        "only upper case": "A+",
        "only lower case": "a+",
        "only digits": "0+",
        "only symbols": "[^0aA]+",
        "has upper case": ".*A.*",
        "has lower case": ".*a.*",
        "has a digit": ".*0.*",
        "has a symbol": ".*[^0aA].*",
    }.items()
}
_DATE = re.compile(rf"{_YEAR}[-/. ]{_MONTH}[-/. ]{_DAY}")
_TAG_RUNS = [(first, first + length) for length in (1, 2, 3) for first in range(-2, 4 - length)]
_NO_LETTERS = 99
_PORTER = PorterStemmer()


class Resources(msgspec.Struct):
    """What the features need for one language. A model carries it, so that tagging downloads nothing.

    `tagger` holds the weights, known words and tags of NLTK's perceptron. `lexicon` gives a word's J and K features,
    and `frequency` its band in general language.
    """

    tagger: tuple[dict[str, dict[str, float]], dict[str, str], list[str]]
    lexicon: dict[str, list[str]] = {}
    frequency: dict[str, int] = {}

    @classmethod
    def load(cls, path: Path) -> "Resources":
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=cls)

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(msgspec.json.encode(self), mtime=0))


class Features:
    """Turns a sentence's words into a list of CRFsuite attributes for each."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._tagger = PerceptronTagger.decode_json_obj(resources.tagger)

    def tags(self, words: Sequence[str]) -> list[str]:
        return [tag for _, tag in self._tagger.tag(words)]

    def of(self, words: Sequence[str]) -> list[list[str]]:
        tags = self.tags(words)
        rows = [[*shape(word)] for word in words]
        rows[0].append("start")
        rows[-1].append("end")
        for index, row in enumerate(rows):
            for first, stop in ((-2, -1), (-1, 0), (0, 1), (1, 2), (2, 3), (-1, 1), (0, 2)):
                row += _run("word", words, index, first, stop)
            for first, stop in _TAG_RUNS:
                row += _run("tag", tags, index, first, stop)
            if tags[index].startswith(_LEXICON_TAGS):
                row += self._resources.lexicon.get(words[index].lower(), ())
        if self._resources.frequency:
            self._add_frequency(rows, words, tags)
        return rows

    def _add_frequency(self, rows: list[list[str]], words: Sequence[str], tags: Sequence[str]) -> None:
        bands = [str(self.band(word)) for word in words]
        tagged = [f"{band}/{tag}" for band, tag in zip(bands, tags, strict=True)]
        for index, row in enumerate(rows):
            for first, stop in ((-1, 0), (0, 1), (1, 2), (-1, 1), (0, 2)):
                row += _run("band", bands, index, first, stop)
            for first in (-1, 0, 1):
                row += _run("band/tag", tagged, index, first, first + 1)

    def band(self, word: str) -> int:
        """Higher for a commoner word. A compound is as rare as its rarest part."""
        parts = re.findall(r"[^\W\d_]+", word.lower())
        return min((self._resources.frequency.get(part, 0) for part in parts), default=_NO_LETTERS)


@lru_cache(maxsize=50_000)
def shape(word: str) -> tuple[str, ...]:
    """The features that a word has wherever it stands."""
    pattern = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word)
    collapsed = re.sub(r"(.)\1+", r"\1", pattern)
    lengths = range(3, min(len(word), 5) + 1)
    return (
        f"lower={word.lower()}",
        f"stem={_PORTER.stem(word)}",
        f"pattern={pattern}",
        f"collapsed={collapsed}",
        *(f"prefix={word[:length]}" for length in lengths),
        *(f"suffix={word[-length:]}" for length in lengths),
        *(name for name, flag in _FLAGS.items() if flag.fullmatch(pattern)),
        *(["date"] if _DATE.fullmatch(word) else []),
    )


def _run(name: str, values: Sequence[str], index: int, first: int, stop: int) -> list[str]:
    """The values from `first` up to `stop` places away, as one feature; none if they reach out of the sentence."""
    if index + first < 0 or index + stop > len(values):
        return []
    return [f"{name}[{first}:{stop}]={'|'.join(values[index + first : index + stop])}"]
