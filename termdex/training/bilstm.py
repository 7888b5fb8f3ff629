"""`train bilstm`. The default preset goes on from a trained model, so that a few hundred papers are enough."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import keras
import msgspec
import numpy as np

from termdex.errors import ModelError
from termdex.tagging.bilstm import BilstmModel, Settings
from termdex.tagging.decoding import sigmoid
from termdex.tagging.manifest import Manifest, locate, read_manifest, verify
from termdex.tagging.teacher import KEYWORDS
from termdex.tagging.tokens import owners
from termdex.tagging.words import Subwords, WordFeatures
from termdex.training.calibrate import thresholds_for
from termdex.training.example import Example
from termdex.training.export import export, restore
from termdex.training.fit import Batches, Lessons, fit, lessons_of, one_cycle
from termdex.training.job import Job
from termdex.training.network import Network, Shape, span_loss, span_network
from termdex.training.published import train_published
from termdex.training.targets import UNKNOWN, languages_of, span_marks, span_targets, tokens_of

_EPOCHS = 6


def train(job: Job) -> Manifest:
    keras.utils.set_random_seed(job.seed)
    if job.preset == "published":
        return train_published(job)
    start = locate(job.start or "default")
    manifest = read_manifest(start)
    if "shape" not in manifest.settings:
        raise ModelError(f"{job.start} is no BiLSTM of the default preset: start from `default` or `open`")
    verify(start, manifest)
    shape = msgspec.convert(manifest.settings["shape"], Shape)
    network = span_network(shape, dropout=0.1)
    restore(network, start)

    mask = job.unknown is not False
    lessons = _lessons(job.examples, job.unlabelled, BilstmModel(start, manifest, "cpu", 1), Subwords(start), mask)
    batches, epochs = Batches(lessons, 32, job.seed), job.epochs or _EPOCHS
    fit(network, span_loss, one_cycle(1e-3, epochs * len(batches)), batches, epochs, job.say)
    trained = save_span_model(network, shape, start, job.folder, languages_of(job.examples), job.held_out)
    trained.licence = f"that of its training data, and of the model that it started from: {manifest.licence}"
    return trained


def save_span_model(
    network: Network, shape: Shape, lexicon: Path, folder: Path, languages: list[str], validation: Sequence[Example]
) -> Manifest:
    """Export a default-preset network, and calibrate the exported graphs."""
    for name in Subwords.FILES:
        shutil.copy(lexicon / name, folder)
    export(network, folder)
    manifest = Manifest(kind="bilstm", languages=languages)
    model = BilstmModel(folder, manifest, "cpu", 1)
    thresholds = thresholds_for(languages, validation, lambda tokens: model.logits(tokens)[0])
    manifest.settings = msgspec.to_builtins(Settings(thresholds=thresholds)) | {"shape": msgspec.to_builtins(shape)}
    return manifest


def _lessons(
    labelled: Sequence[Example], unlabelled: Sequence[Example], start: BilstmModel, features: WordFeatures, mask: bool
) -> Lessons:
    """Where the data says nothing, the network is held to what the starting model thought."""
    examples = [*labelled, *unlabelled]
    tokens = tokens_of(examples)
    paper = owners(tokens.texts[::2])
    known = paper < len(labelled)
    by_keywords = known & np.array([example.style == KEYWORDS for example in examples])[paper]
    marks = span_marks(tokens, [example.spans for example in examples])
    confidence, salience = map(sigmoid, start.logits(tokens))

    terms = np.where(known, marks, confidence)
    if mask:
        terms = np.where(by_keywords & ~marks & (confidence > 0.1), UNKNOWN, terms)
    targets = span_targets(tokens, terms, np.where(by_keywords, marks, salience))
    return lessons_of(tokens.words, tokens.sentences, targets, features)
