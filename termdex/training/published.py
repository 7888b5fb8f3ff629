"""The BiLSTM of Le and Sadat (2021), with the paper's settings."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import keras
import msgspec
import numpy as np
from gensim.models import Word2Vec
from keras import layers, ops
from wordfreq import top_n_list

from termdex.errors import InputError
from termdex.tagging.bilstm import Settings
from termdex.tagging.manifest import Manifest
from termdex.tagging.published import BEGIN, INSIDE, OUTSIDE, without_stop_words
from termdex.tagging.spans import Floats
from termdex.tagging.tokens import tokenize
from termdex.tagging.words import Characters
from termdex.training import labels
from termdex.training.example import Example
from termdex.training.export import export
from termdex.training.fit import Batches, fit, lessons_of
from termdex.training.job import Job
from termdex.training.network import Network
from termdex.training.targets import UNKNOWN, languages_of, tokens_of

_WORD_SIZE, _CHARACTER_SIZE = 100, 30
# The paper names no list of stop words, so a language's commonest words stand in for one.
_STOP_WORDS = 60
_TAGS = {"O": OUTSIDE, "B": BEGIN, "I": INSIDE, labels.UNKNOWN: UNKNOWN}


def train_published(job: Job) -> Manifest:
    if job.start:
        raise InputError("the published preset starts from no model: leave out --start")
    if len(languages := languages_of(job.examples)) > 1:
        counts = Counter(example.language for example in job.examples)
        raise InputError(f"the published preset trains one model a language, and these texts are in {dict(counts)}")
    stop_words = frozenset(top_n_list(languages[0], _STOP_WORDS))
    vocabulary, vectors = _word2vec([*job.examples, *job.unlabelled], job.seed)
    (job.folder / Characters.FILE).write_text(json.dumps(vocabulary), encoding="ascii")

    def batches(examples: Sequence[Example]) -> Batches:
        tokens = tokens_of(examples)
        kept, sentences = without_stop_words(tokens, stop_words)
        words, tags = [tokens.words[place] for place in kept], np.array(_tags(examples, bool(job.unknown)))[kept]
        return Batches(lessons_of(words, sentences, tags, Characters(job.folder)), 32, job.seed)

    network = Network(_word_encoder(vectors), lstms=(128, 128), hidden=0, outputs=3, dropout=0.5)
    held_out = batches(job.held_out) if job.held_out else None
    fit(network, _tag_loss, 0.001, batches(job.examples), job.epochs or 50, job.say, held_out)
    export(network, job.folder)
    settings = Settings(preset="published", stop_words=stop_words)
    return Manifest(kind="bilstm", languages=languages, settings=msgspec.to_builtins(settings, order="deterministic"))


def _word2vec(examples: Sequence[Example], seed: int) -> tuple[list[str], Floats]:
    tokens = tokens_of(examples)
    sentences = [[word.lower() for word in tokens.words[start:end]] for start, end in pairwise(tokens.sentences)]
    # More workers would make the result depend on timing.
    model = Word2Vec(sentences, vector_size=_WORD_SIZE, min_count=2, epochs=10, seed=seed, workers=1)
    return model.wv.index_to_key, np.vstack([np.zeros(_WORD_SIZE, np.float32), model.wv.vectors])


def _word_encoder(vectors: Floats) -> keras.Model:
    features = keras.Input((None, 1 + Characters.LENGTH), dtype="int32")
    word = layers.Embedding(*vectors.shape, weights=[vectors], trainable=False)(features[:, :, 0])
    characters = layers.Embedding(Characters.ALPHABET, _CHARACTER_SIZE)(features[:, :, 1:])
    spelling = ops.max(layers.Conv2D(_CHARACTER_SIZE, (1, 3), activation="relu")(characters), axis=2)
    return keras.Model(features, ops.concatenate([word, spelling], axis=-1))


def _tags(examples: Sequence[Example], mask: bool) -> list[int]:
    unknown = labels.likely_terms(examples) if mask else [[] for _ in examples]
    return [
        _TAGS[label]
        for example, likely in zip(examples, unknown, strict=True)
        for label in labels.token_labels(tokenize([example.text]), example.spans, likely)
    ]


def _tag_loss(tags: Any, logits: Any) -> Any:
    known = ops.cast(tags >= 0, "float32")
    losses = ops.sparse_categorical_crossentropy(ops.maximum(tags, 0), logits, from_logits=True)
    return ops.sum(known * losses) / ops.maximum(ops.sum(known), 1.0)
