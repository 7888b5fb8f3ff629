"""A bounded cache of word vectors."""

from collections.abc import Callable, Sequence

import numpy as np

from termdex.tagging.decoding import Hashes, word_hashes
from termdex.tagging.spans import Floats
from termdex.tagging.tokens import Ints

_MOST_WORDS = 1 << 17
_AT_ONCE = 512


class Numbering(dict[str, int]):
    """Gives each new word the next number."""

    def __init__(self) -> None:
        self.words: list[str] = []

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self)
        self.words.append(word)
        return number

    def numbers(self, words: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, words), np.int64, len(words))


class WordVectors:
    """`rows` says where each word stands in `vectors` and `hashes`, until the next call."""

    vectors: Floats
    hashes: Hashes
    _done: int

    def __init__(self, encode: Callable[[Sequence[str]], Floats]) -> None:
        self._encode = encode
        self._size: int = encode(["word"]).shape[1]
        self._empty()

    def rows(self, words: Sequence[str]) -> Ints:
        if len(self._numbering) > _MOST_WORDS:
            self._empty()
        rows = self._numbering.numbers(words)
        if (needed := len(self._numbering)) > len(self.hashes):
            self.vectors, self.hashes = np.resize(self.vectors, (needed, self._size)), np.resize(self.hashes, needed)
        while new := self._numbering.words[self._done : self._done + _AT_ONCE]:
            place = slice(self._done, self._done + len(new))
            self.vectors[place], self.hashes[place] = self._encode(new), word_hashes(new)
            self._done = place.stop
        return rows

    def _empty(self) -> None:
        self._numbering, self._done = Numbering(), 0
        self.vectors = np.empty((_MOST_WORDS * 9 // 8, self._size), np.float32)
        self.hashes = np.empty(len(self.vectors), np.uint64)
