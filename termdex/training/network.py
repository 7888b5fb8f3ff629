"""The BiLSTM in Keras, in two parts: a word's features to its vector, and a sentence's vectors to scores."""

import warnings
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops
from msgspec import Struct

from termdex.tagging.decoding import SCORES, span_logits
from termdex.tagging.words import AFFIX_BUCKETS, AFFIXES, BAND_STEPS, BANDS, PIECE_SIZE, PIECES

# The mask is handed to every LSTM, so none needs to pass it on.
warnings.filterwarnings("ignore", "Layer .* was passed an input with a mask attached")


class Shape(Struct):
    """The sizes of a default-preset network. The defaults gave the best accuracy for their speed."""

    pieces: int
    vector: int = 48
    lstms: tuple[int, ...] = (64,)
    hidden: int = 64


class Network:
    """`whole` is what trains. `words` and `sentences` share its weights and are what is exported."""

    def __init__(self, words: keras.Model, lstms: Sequence[int], hidden: int, outputs: int, dropout: float) -> None:
        self.words = words
        self._dropout = layers.Dropout(dropout)
        self._lstms = [layers.Bidirectional(layers.LSTM(units, return_sequences=True)) for units in lstms]
        self._hidden = layers.Dense(hidden, activation="relu") if hidden else None
        self._output = layers.Dense(outputs, bias_initializer=keras.initializers.Constant(-1.0))

        # Words that a batch repeats are encoded once: `places` says where each token stands among them, 0 for padding.
        features, places = keras.Input(words.input_shape[1:], dtype="int32"), keras.Input((None,), dtype="int32")
        vectors = ops.take(ops.reshape(words(features), (-1, words.output_shape[-1])), places, axis=0)
        self.whole = keras.Model([features, places], self._read(vectors, ops.greater(places, 0)))
        # With a mask the LSTMs would export as slow loops, so the twin has none and is given lengths afterwards.
        vectors = keras.Input(words.output_shape[1:])
        self.sentences = keras.Model(vectors, self._read(vectors, None))

    def _read(self, vectors: Any, mask: Any) -> Any:
        states = vectors
        for lstm in self._lstms:
            # Keras loses the mask between stacked layers unless each is given it.
            states = lstm(self._dropout(states), mask=mask)
        states = self._dropout(states)
        if self._hidden:
            states = ops.concatenate([states, vectors], axis=-1)
        if mask is None:
            # With a row for each token, each dense layer exports as one fused node.
            states = ops.reshape(states, (-1, states.shape[-1]))
        return self._output(self._hidden(states) if self._hidden else states)


def span_network(shape: Shape, dropout: float) -> Network:
    """The default preset. Its capacity sits in the word encoder, whose results are cached when tagging."""
    features = keras.Input((None, PIECES + AFFIXES + BANDS), dtype="int32")
    ids = features[:, :, :PIECES]
    present = ops.expand_dims(ops.cast(ops.greater(ids, 0), "float32"), -1)
    embedded = layers.Embedding(shape.pieces, PIECE_SIZE, name="pieces")(ids) * present
    mean = ops.sum(embedded, axis=2) / ops.maximum(ops.sum(present, axis=2), 1.0)
    affixes = ops.sum(layers.Embedding(AFFIX_BUCKETS, 48)(features[:, :, PIECES : PIECES + AFFIXES]), axis=2)
    steps = features[:, :, PIECES + AFFIXES :] + np.arange(BANDS, dtype="int32") * BAND_STEPS
    bands = ops.sum(layers.Embedding(BANDS * BAND_STEPS, 40)(steps), axis=2)
    joined = ops.concatenate([embedded[:, :, 0], embedded[:, :, 1], mean, affixes, bands], axis=-1)
    inner = layers.Dense(256, activation="relu")(layers.Dropout(0.1)(joined))
    inner = inner + layers.Dense(256, activation="relu")(inner)
    return Network(
        keras.Model(features, layers.Dense(shape.vector)(inner)), shape.lstms, shape.hidden, 2 * SCORES, dropout
    )


def span_loss(targets: Any, scores: Any) -> Any:
    """Cross-entropy against chances by sentence, first token, width and channel. A negative target is unknown."""
    shape = ops.shape(scores)
    logits = span_logits(ops.transpose(ops.reshape(scores, (shape[0], shape[1], SCORES, 2)), (2, 3, 0, 1)), ops)
    targets = ops.transpose(targets, (2, 3, 0, 1))
    known = ops.cast(targets >= 0, "float32")
    return ops.sum(known * (ops.softplus(logits) - targets * logits)) / ops.maximum(ops.sum(known[0, 0]), 1.0)
