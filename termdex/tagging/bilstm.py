"""Tags with a BiLSTM in ONNX Runtime: one graph turns words into vectors, another reads sentences of vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from termdex.errors import ModelError
from termdex.tagging.decoding import SCORES, Thresholds, decode, span_logits
from termdex.tagging.manifest import Manifest
from termdex.tagging.published import decode_tags, without_stop_words
from termdex.tagging.runtime import device_of, open_graph
from termdex.tagging.spans import Floats, Spans
from termdex.tagging.tokens import WINDOW, Ints, Tokens
from termdex.tagging.vectors import WordVectors
from termdex.tagging.words import Characters, Subwords

WORDS, SENTENCES = "words.onnx", "sentences.onnx"

# Tokens in one call: few enough to stay in a core's cache, or many enough to fill a GPU.
_BATCH = {"cpu": 1280, "cuda": 1 << 17}


class Settings(msgspec.Struct, omit_defaults=True):
    """The default preset scores spans and has `thresholds`; the published one gives B, I and O and skips stop words."""

    preset: Literal["default", "published"] = "default"
    thresholds: dict[str, Thresholds] = {}
    stop_words: frozenset[str] = frozenset()


class BilstmModel:
    """The sentence graph stays in float, where a row's result does not depend on the other rows of its batch."""

    def __init__(self, folder: Path, manifest: Manifest, device: str, threads: int) -> None:
        self._settings = msgspec.convert(manifest.settings, Settings)
        self._graph = open_graph(folder / SENTENCES, device, threads)
        self.device = device_of(self._graph)
        self._batch = _BATCH[self.device]
        features = Characters(folder) if self._settings.preset == "published" else Subwords(folder)
        encoder = open_graph(folder / WORDS, "cpu", 1)
        self._words = WordVectors(lambda words: encoder.run(None, {"features": features(words)[None]})[0][0])

    def find(self, tokens: Tokens, languages: Sequence[str]) -> Spans:
        rows = self._words.rows(tokens.words)
        if self._settings.preset == "published":
            kept, sentences = without_stop_words(tokens, self._settings.stop_words)
            return decode_tags(kept, sentences, self._scores(rows[kept], sentences))
        limits = [self._settings.thresholds[language] for language in languages]
        return decode(tokens, self._words.hashes[rows], *self._logits(rows, tokens), limits)

    def logits(self, tokens: Tokens) -> tuple[Floats, Floats]:
        """The logits of being a term and of being a keyword, by width and first token."""
        return self._logits(self._words.rows(tokens.words), tokens)

    def _logits(self, rows: Ints, tokens: Tokens) -> tuple[Floats, Floats]:
        logits = span_logits(self._scores(rows, tokens.sentences).reshape(SCORES, 2, -1), np)
        return logits[:, 0], logits[:, 1]

    def _scores(self, rows: Ints, sentences: Ints) -> Floats:
        """The network's outputs, with a column for each token. Sentences of about one length share a call."""
        lengths = np.diff(sentences)
        order = np.argsort(-lengths, kind="stable")
        # Padding lands in one spare row.
        scores = np.empty((len(rows) + 1, self._graph.get_outputs()[0].shape[-1]), np.float32)
        done = 0
        while done < len(order):
            longest = lengths[order[done]]
            chosen = order[done : done + self._batch // longest]
            places = sentences[chosen, None] + np.arange(longest)
            places[places >= sentences[chosen + 1, None]] = len(rows)
            vectors = self._words.vectors.take(rows.take(places, mode="clip"), axis=0)
            try:
                scores[places.ravel()] = self._graph.run(
                    None, {"vectors": vectors, "lengths": lengths[chosen].astype(np.int32)}
                )[0]
            except Exception as error:  # ONNX Runtime's errors have no common base.
                self._shrink_batch(error)
            else:
                done += len(chosen)
        return np.ascontiguousarray(scores[:-1].T)

    def _shrink_batch(self, error: Exception) -> None:
        message = str(error).lower()
        if self._batch <= WINDOW or not ("alloc" in message or "memory" in message):
            raise ModelError(f"the model failed on {self.device}: {str(error).splitlines()[0]}") from error
        self._batch = max(self._batch // 2, WINDOW)
