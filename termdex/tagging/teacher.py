"""Tags with a transformer that was taught several styles of labelling, and blends them."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from termdex.errors import needs_extra
from termdex.tagging.decoding import SCORES, Thresholds, decode, logit, sigmoid, span_logits, word_hashes
from termdex.tagging.manifest import Manifest
from termdex.tagging.runtime import device_of, open_graph
from termdex.tagging.spans import Floats, Spans
from termdex.tagging.tokens import WINDOW, Ints, Tokens, owners

GRAPH = "teacher.onnx"
TOKENIZER = "tokenizer.json"
KEYWORDS = "keywords"

_MOST_PIECES = 510

Window = tuple[int, int]


class Settings(msgspec.Struct):
    """`blend` gives, for each language (and in the recipe, for some files), the weight of each style."""

    styles: list[str]
    blend: dict[str, list[float]]
    thresholds: dict[str, Thresholds]


class Batch(NamedTuple):
    """Padded sub-word ids, and for each word its place in the tokens and the flat place of its first sub-word."""

    ids: Ints
    mask: Ints
    words: Ints
    heads: Ints


class Pieces:
    """Turns windows of words into the transformer's input."""

    def __init__(self, folder: Path) -> None:
        with needs_extra("a teacher model", "teacher"):
            from tokenizers import Tokenizer
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._open, self._close = tokenizer.encode("").ids
        self._split = lru_cache(1 << 19)(lambda word: tokenizer.encode(word).ids[1:-1][:12] or [self._close])

    def batch(self, tokens: Tokens, windows: Sequence[Window]) -> Batch:
        rows = [self._row(tokens.words[start:end]) for start, end in windows]
        ids = np.zeros((len(rows), max(sum(map(len, row)) for row in rows) + 2), np.int64)
        mask, heads = np.zeros_like(ids), []
        for number, row in enumerate(rows):
            pieces = [self._open, *chain.from_iterable(row), self._close]
            ids[number, : len(pieces)], mask[number, : len(pieces)] = pieces, 1
            heads.append(np.cumsum([number * ids.shape[1] + 1, *map(len, row[:-1])]))
        return Batch(ids, mask, np.concatenate([np.arange(*window) for window in windows]), np.concatenate(heads))

    def _row(self, words: list[str]) -> list[list[int]]:
        row = list(map(self._split, words))
        return row if sum(map(len, row)) <= _MOST_PIECES else [word[: _MOST_PIECES // len(row)] for word in row]


def windows(tokens: Tokens) -> Iterator[Window]:
    """Runs of whole sentences from one paper, as long as a window allows."""
    papers, bounds = set(tokens.texts[::2].tolist()), tokens.sentences.tolist()
    start = 0
    for end, following in zip(bounds[1:], [*bounds[2:], 0], strict=False):
        if end in papers or following - start > WINDOW:
            yield start, end
            start = end


def style_logits(tokens: Tokens, pieces: Pieces, run: Callable[[Batch], Floats], styles: int, size: int) -> Floats:
    """Logits by width, style and first token. `run` gives each sub-word's scores, for `size` windows at a time."""
    scores = np.zeros((len(tokens.words), styles * SCORES), np.float32)
    ordered = sorted(windows(tokens), key=lambda window: window[1] - window[0])
    for start in range(0, len(ordered), size):
        batch = pieces.batch(tokens, ordered[start : start + size])
        scores[batch.words] = run(batch).reshape(-1, styles * SCORES)[batch.heads]
    logits: Floats = span_logits(np.ascontiguousarray(scores.T).reshape(SCORES, styles, -1), np)
    return logits


def blended(chances: Floats, styles: list[str], weights: Floats) -> tuple[Floats, Floats]:
    """The chances of being a term and of being a keyword, given each token's weight for each style."""
    confidence = np.einsum("wsn,ns->wn", chances, weights)
    return confidence, chances[:, styles.index(KEYWORDS)] if KEYWORDS in styles else confidence


class TeacherModel:
    def __init__(self, folder: Path, manifest: Manifest, device: str, threads: int) -> None:
        self._settings = msgspec.convert(manifest.settings, Settings)
        self._pieces = Pieces(folder)
        self._graph = open_graph(folder / GRAPH, device, threads)
        self.device = device_of(self._graph)

    def find(self, tokens: Tokens, languages: Sequence[str]) -> Spans:
        styles, blend, thresholds = msgspec.structs.astuple(self._settings)
        # One window a call: the int8 graph takes its scale from the whole batch.
        chances = sigmoid(style_logits(tokens, self._pieces, self._run, len(styles), size=1))
        weights = np.array([blend[language] for language in languages], np.float32)[owners(tokens.texts[::2])]
        confidence, salience = map(logit, blended(chances, styles, weights))
        limits = [thresholds[language] for language in languages]
        return decode(tokens, word_hashes(tokens.words), confidence, salience, limits)

    def _run(self, batch: Batch) -> Floats:
        scores: Floats = self._graph.run(None, {"ids": batch.ids, "mask": batch.mask})[0]
        return scores
