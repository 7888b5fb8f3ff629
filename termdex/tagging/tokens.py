"""The one tokenizer and sentence splitter, for training and for tagging.

Every character that is not white space lands in exactly one token, so offsets follow from lengths alone.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termdex.tagging.memo import memoised

# Part of `tagged_with`: raise it whenever a text would split differently.
VERSION = 1

# A longer sentence is cut into windows of this many tokens.
WINDOW = 128

Ints = NDArray[np.int64]

_ABBREVIATIONS = (
    "al|approx|[Ff]igs?|[Ee]qs?|Eqns?|[Rr]efs?|Sect?|Tab|[Vv]ol|pp|[Cc]f|vs|viz|resp|ca|Dr|Prof|Mrs?|St|Nos?|spp?|"
    "Phys|Rev|Lett|Math|Proc|Inc|Ltd|chap|env|Mme|bijv|bv|blz|nr|zgn|evt"
)
# Letters and digits; the bound keeps a text with no spaces from becoming one huge token.
_LONGEST_RUN = 80
_RUN = rf"[\w\u0300-\u036f]{{1,{_LONGEST_RUN}}}+"
# A price, as in "$5 or $6", opens no formula.
_FORMULA = re.compile(r"\$(?=[^\s$])(?!\d[\d.,]*+\s[a-z]{2})[^$]{1,200}+(?<=\S)\$(?!\d)")
_TOKEN = re.compile(
    rf"""
        (?:{_ABBREVIATIONS})\.
      | (?:[^\W\d]\.){{2,6}}+(?!\w)                                             # e.g., U.S.
      | (?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’](?=[^\W\d]{{2}}|[aàyA-Z]\b)  # French elision
      | ['’]s\b
      | {_RUN}(?:
            (?<=\d)[.,](?=\d){_RUN}                                             # 3.5, 1,000
          | [-‐‑–]{_RUN}                                                        # IL-6
          | (?<![^\W\d]{{4}})(?<!\d\d)\+{{1,2}}+(?!\w)(?:/{_RUN})?              # C++, CD4+, Na+/K+-ATPase
          | (?<=[A-Z])[\#*](?!\w)                                               # C#, A*
          | (?:(?<=\w\w)|(?<=\b[OD]))['’](?!s\b)(?=[^\W\d]){_RUN}               # aujourd'hui, O'Brien
        ){{0,12}}+
      | {_FORMULA.pattern}(?:-{_RUN}){{0,4}}+                                   # $k$-means
      | \S
    """,
    re.VERBOSE,
)
_PARAGRAPH = re.compile(r"\n[ \t\r]*+\n")
# No white space lies past U+3000, so the last entry stands for all later characters.
_IS_INK = np.array([not chr(code).isspace() for code in range(0x3002)])
_STOPS = [ord(stop) for stop in ".!?"]


class Tokens(NamedTuple):
    """The tokens of several texts, end to end.

    `starts` and `ends` are offsets into each token's own text. Sentence `i` is the tokens from `sentences[i]` up to
    `sentences[i + 1]`, and `texts` bounds the texts in the same way. Spaces within a formula read as underscores.
    """

    words: list[str]
    starts: Ints
    ends: Ints
    sentences: Ints
    texts: Ints


def tokenize(texts: Sequence[str]) -> Tokens:
    """Split texts into tokens and sentences. Each text splits the same whatever stands beside it."""
    joined = " ".join(_FORMULA.sub(_without_spaces, text) if "$" in text else text for text in texts)
    words = list(chain.from_iterable(map(_split_chunk, joined.split())))
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    ink = np.flatnonzero(_IS_INK.take(codes, mode="clip"))
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    starts = ink[np.cumsum(lengths) - lengths]
    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    text_bounds = np.searchsorted(starts, text_starts)

    stops = np.flatnonzero(np.isin(codes[starts[:-1]], _STOPS))
    spaced = starts[stops + 1] > starts[stops] + 1
    openers = [
        after
        for after, space in zip((stops + 1).tolist(), spaced.tolist(), strict=True)
        if _opens_sentence(words[after], space)
    ]
    paragraphs = np.searchsorted(starts, [match.start() for match in _PARAGRAPH.finditer(joined)])
    sentences = np.unique(np.concatenate([text_bounds, paragraphs, np.array(openers, np.int64)]))

    starts -= np.repeat(text_starts[:-1], np.diff(text_bounds))
    return Tokens(words, starts, starts + lengths, _windowed(sentences, words), text_bounds)


def owners(bounds: Ints) -> Ints:
    """For each token, the number of the sentence or text that holds it, given their bounds."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def _without_spaces(formula: re.Match[str]) -> str:
    return re.sub(r"\s", "_", formula[0])


@memoised
def _split_chunk(chunk: str) -> tuple[str, ...]:
    """The tokens of a run of text between spaces. Most are a word, or a word and a comma, and need no pattern."""
    if len(chunk) <= _LONGEST_RUN:
        if chunk.isalpha():
            return (chunk,)
        if chunk[-1] in ",;:)" and chunk[:-1].isalpha():
            return *_split_chunk(chunk[:-1]), chunk[-1]
    return tuple(_TOKEN.findall(chunk))


def _opens_sentence(word: str, after_space: bool) -> bool:
    if word.islower() and word.isalpha():
        return False
    # Exports often lose the space between two sentences: "was found.The".
    return after_space or (word.istitle() and len(word) > 1)


def _windowed(sentences: Ints, words: list[str]) -> Ints:
    """Cut long sentences, at punctuation where there is some, so that a term rarely straddles a cut."""
    cuts = []
    for index in np.flatnonzero(np.diff(sentences) > WINDOW).tolist():
        start, end = sentences[index : index + 2].tolist()
        while end - start > WINDOW:
            places = range(start + WINDOW, start + WINDOW // 2, -1)
            start = next((place for place in places if words[place - 1] in ",;:)."), places[0])
            cuts.append(start)
    return np.union1d(sentences, cuts) if cuts else sentences
