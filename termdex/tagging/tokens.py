"""The one tokenizer and sentence splitter, for training and for tagging.

Every character that is not white space lands in exactly one token, so offsets follow from lengths alone.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Part of `tagged_with`: raise it whenever a text would split differently.
VERSION = 1

# A longer sentence is cut into windows of this many tokens.
WINDOW = 128

Ints = NDArray[np.int64]

_ABBREVIATIONS = (
    "al|approx|[Ff]igs?|[Ee]qs?|Eqns?|[Rr]efs?|Sect?|Tab|[Vv]ol|pp|[Cc]f|vs|viz|resp|ca|Dr|Prof|Mrs?|St|Nos?|spp?|"
    "Phys|Rev|Lett|Math|Proc|Inc|Ltd|chap|env|Mme|bijv|bv|blz|nr|zgn|evt"
)
# A run of letters and digits; the bound keeps a text with no spaces from becoming one huge token.
_RUN = r"[\w\u0300-\u036f]{1,80}+"
_TOKEN = re.compile(
    rf"""(\s*+)(
        [a-z]{{1,80}}+(?=[ ,])                                  # the usual case, first because it is quickest
      | (?:{_ABBREVIATIONS})\.
      | (?:[^\W\d]\.){{2,6}}+(?!\w)                             # e.g., U.S.
      | (?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’](?=[^\W\d]{{2}}|[aàéyA-Z]\b)   # French elision
      | ['’]s\b
      | {_RUN}(?:
            (?<=\d)[.,](?=\d){_RUN}                             # 3.5, 1,000
          | [-‐‑–]{_RUN}                                        # IL-6
          | (?<![^\W\d]{{4}})(?<![^\W\d]\d)(?<!\d\d)\+{{1,2}}+(?!\w)(?:/{_RUN})?    # C++, Na+/K+-ATPase
          | (?<=[^\W\d]\d)\+(?!\w)(?:/{_RUN})?                  # Ca2+, CD4+
          | (?<=[A-Z])[\#*](?!\w)                               # C#, A*
          | (?<=\w\w)['’](?!s\b)(?=[^\W\d]){_RUN}(?<!-[a-z]{{4}})  # aujourd'hui
          | (?<=\b[OD])['’]{_RUN}
        ){{0,12}}+
      | \$(?=[^\s$])(?!\d[\d.,]*+\ [a-z]{{2}})[^$]{{1,200}}+(?<=\S)\$(?!\d)(?:-{_RUN}){{0,4}}+   # $k$-means, but no price
      | \S
    )""",
    re.VERBOSE,
)
_STOPS = frozenset(".!?")
_PARAGRAPH = re.compile(r"\n[ \t\r]*+\n")


class Tokens(NamedTuple):
    """The tokens of several texts, end to end.

    `starts` and `ends` are offsets into each token's own text. Sentence `i` is the tokens from `sentences[i]` up to
    `sentences[i + 1]`, and `texts` bounds the texts in the same way.
    """

    words: list[str]
    starts: Ints
    ends: Ints
    sentences: Ints
    texts: Ints


def tokenize(texts: Sequence[str]) -> Tokens:
    """Split texts into tokens and sentences. Each text splits the same whatever stands beside it."""
    pieces: list[str] = []
    bounds = [0]
    for text in texts:
        pieces += _TOKEN.split(text.rstrip())[:-1]
        bounds.append(len(pieces) // 3)
    words = pieces[2::3]
    lengths = _lengths(words)
    text_bounds = np.array(bounds)
    reach = np.concatenate([[0], np.cumsum(_lengths(pieces[1::3]) + lengths)])
    ends = reach[1:] - np.repeat(reach[text_bounds[:-1]], np.diff(text_bounds))

    breaks = bounds.copy()
    for stop in np.flatnonzero(lengths[:-1] == 1).tolist():
        if words[stop] in _STOPS and _ends_sentence(words, stop, pieces[3 * stop + 4]):
            breaks.append(stop + 1)
    for text, first, last in zip(texts, bounds, bounds[1:], strict=False):
        if "\n" in text:
            blank_lines = [match.start() for match in _PARAGRAPH.finditer(text)]
            breaks += (first + np.searchsorted(ends[first:last], blank_lines, side="right")).tolist()
    return Tokens(words, ends - lengths, ends, _windowed(np.unique(breaks), words), text_bounds)


def _lengths(strings: list[str]) -> Ints:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def _ends_sentence(words: list[str], stop: int, space_after: str) -> bool:
    following = words[stop + 1]
    if following.islower() and following.isalpha():
        return False
    # Exports often lose the space between two sentences: "was found.The".
    return bool(space_after) or (following.istitle() and len(following) > 1)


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
