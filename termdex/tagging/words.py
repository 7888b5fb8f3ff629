"""What a BiLSTM sees of a word, as a row of integers. It needs no context, so it is worked out once a word."""

import json
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Protocol
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

Rows = NDArray[np.int32]

PIECES, AFFIXES, BANDS = 6, 6, 4
PIECE_SIZE = 128
AFFIX_BUCKETS = 1 << 14
BAND_STEPS = 24

_STRAIGHTEN = str.maketrans("’‐‑–123456789", "'---000000000")
_FORMULA = re.compile(r"\$.+\$")


class WordFeatures(Protocol):
    def __call__(self, words: Sequence[str]) -> Rows: ...


def plain(word: str) -> str:
    """The form whose sub-words are looked up. Which formula or number it is says nothing about being a term."""
    if word.isalpha():
        return word.lower()
    return _FORMULA.sub("$x$", word.encode(errors="replace").decode()).lower().translate(_STRAIGHTEN)


class Subwords:
    """Sub-word ids, hashed affixes and shape, and bands for the word's frequency in three languages and its length."""

    FILES = ("pieces.model", "frequencies.npz")

    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(folder / self.FILES[0]).read_bytes())
        with np.load(folder / self.FILES[1]) as table:
            self._hashes, self._bands = table["hashes"], table["bands"]

    def __call__(self, words: Sequence[str]) -> Rows:
        forms = list(map(plain, words))
        rows = chain.from_iterable(map(_row, words, forms, self._pieces.encode(forms, num_threads=1)))
        table = np.fromiter(rows, np.int64).reshape(len(words), -1)
        hashes = table[:, -2].astype(np.uint32)
        place = np.searchsorted(self._hashes, hashes).clip(max=len(self._hashes) - 1)
        bands = self._bands[place] * (self._hashes[place] == hashes)[:, None]
        return np.hstack([table[:, :PIECES], table[:, PIECES:-2] % AFFIX_BUCKETS, bands, table[:, -1:]], dtype=np.int32)


def _row(word: str, form: str, pieces: list[int]) -> tuple[int, ...]:
    """The last piece stands first, the others follow it in order, and 0 pads them."""
    letters = form.encode()
    head = letters.rpartition(b"-")[2]
    return (
        *(*pieces[-1:], *pieces[:-1], *(0,) * PIECES)[:PIECES],
        crc32(_shape(word).encode(errors="replace")),
        crc32(letters[:4], 1),
        crc32(letters[-2:], 2),
        crc32(letters[-3:], 3),
        crc32(letters[-4:], 4),
        crc32(letters[-6:], 6),
        crc32(head),
        min(len(form), BAND_STEPS - 1),
    )


def _shape(word: str) -> str:
    """The kinds of character, without repeats: "Aa" for Markov, "AA-0" for IL-6."""
    if word.isalpha() and word[1:].islower():
        return "a" if word[0].islower() else "Aa"
    shape = ""
    for character in _FORMULA.sub("$", word):
        kind = "A" if character.isupper() else "a" if character.isalpha() else "0" if character.isdigit() else character
        if not shape.endswith("AA" if kind == "A" else kind):
            shape += kind
    return shape[:6]


class Characters:
    """The published method's view: the word's number in a vocabulary, then its characters. 0 is unknown or padding."""

    FILE = "vocabulary.json"
    LENGTH = 24
    ALPHABET = 384

    def __init__(self, folder: Path) -> None:
        words = json.loads((folder / self.FILE).read_bytes())
        self._numbers = {word: number for number, word in enumerate(words, 1)}

    def __call__(self, words: Sequence[str]) -> Rows:
        rows = np.zeros((len(words), 1 + self.LENGTH), np.int32)
        for row, word in zip(rows, words, strict=True):
            codes = [min(ord(character), self.ALPHABET - 1) for character in word[: self.LENGTH]]
            row[: 1 + len(codes)] = [self._numbers.get(word.lower(), 0), *codes]
        return rows
