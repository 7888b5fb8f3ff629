"""The training loop of every BiLSTM."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from termdex.tagging.tokens import Ints
from termdex.tagging.vectors import Numbering
from termdex.tagging.words import Rows, WordFeatures
from termdex.training.job import Say
from termdex.training.network import Network
from termdex.training.targets import UNKNOWN


class Lessons(NamedTuple):
    """Token `i` is the word whose features are row `words[i]`, and should score `targets[i]`."""

    features: Rows
    words: Ints
    sentences: Ints
    targets: NDArray[Any]


def lessons_of(words: Sequence[str], sentences: Ints, targets: NDArray[Any], features: WordFeatures) -> Lessons:
    numbering = Numbering()
    numbers = numbering.numbers(words)
    return Lessons(features(numbering.words), numbers, sentences, targets)


class Batches:
    """Shuffled batches of sentences of about one length, each with about as many tokens as `size` usual sentences."""

    def __init__(self, lessons: Lessons, size: int, seed: int) -> None:
        self._lessons, self._chance = lessons, np.random.default_rng(seed)
        self._lengths = np.diff(lessons.sentences)
        batch = np.cumsum(np.sort(self._lengths)) // (size * self._lengths.mean())
        self._cuts = np.flatnonzero(np.diff(batch)) + 1

    def __len__(self) -> int:
        return len(self._cuts) + 1

    def dataset(self) -> Any:
        features, _, _, targets = self._lessons
        inputs = (tf.TensorSpec((None, None, features.shape[1]), tf.int32), tf.TensorSpec((None, None), tf.int32))
        signature = (inputs, tf.TensorSpec((None, None, *targets.shape[1:])))
        dataset = tf.data.Dataset.from_generator(self._epoch, output_signature=signature)
        return dataset.apply(tf.data.experimental.assert_cardinality(len(self)))

    def _epoch(self) -> Iterator[tuple[tuple[Rows, Rows], NDArray[Any]]]:
        features, words, sentences, targets = self._lessons
        # Some play in the lengths mixes titles and headings in with short sentences.
        batches = np.split(np.argsort(self._lengths + 4 * self._chance.random(len(self._lengths))), self._cuts)
        for number in self._chance.permutation(len(batches)):
            chosen = batches[number]
            tokens = sentences[chosen, None] + np.arange(self._lengths[chosen].max())
            real = tokens < sentences[chosen + 1, None]
            distinct, places = np.unique(words[tokens[real]], return_inverse=True)
            padded = np.zeros(tokens.shape, np.int32)
            padded[real] = places + 1
            wanted = targets.take(tokens, axis=0, mode="clip").astype(np.float32)
            wanted[~real] = UNKNOWN
            yield (features[np.append(0, distinct)][None], padded), wanted


def one_cycle(rate: float, steps: int) -> Any:
    warm_up = math.ceil(steps / 20)
    return keras.optimizers.schedules.CosineDecay(
        0.0, max(steps - warm_up, 1), 0.01, warmup_target=rate, warmup_steps=warm_up
    )


def fit(
    network: Network,
    loss: Callable[[Any, Any], Any],
    rate: Any,
    batches: Batches,
    epochs: int,
    say: Say,
    held_out: Batches | None = None,
    backup: Path | None = None,
) -> None:
    """Train with Adam. `held_out` stops it early, at its best epoch; `backup` is a folder that lets it resume."""

    def report(epoch: int, losses: dict[str, float]) -> None:
        held = f", held-out loss {losses['val_loss']:.4f}" if held_out else ""
        say(f"Epoch {epoch + 1} of {epochs}: loss {losses['loss']:.4f}{held}")

    callbacks = [keras.callbacks.LambdaCallback(on_epoch_end=report)]
    if held_out:
        callbacks.append(keras.callbacks.EarlyStopping(patience=3, restore_best_weights=True))
    if backup:
        callbacks.append(keras.callbacks.BackupAndRestore(str(backup)))
    network.whole.compile(keras.optimizers.Adam(rate, global_clipnorm=1.0), loss, jit_compile=False)
    validation = held_out.dataset() if held_out else None
    network.whole.fit(
        batches.dataset(), epochs=epochs, validation_data=validation, callbacks=callbacks, shuffle=False, verbose=0
    )
