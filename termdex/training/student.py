"""The recipe's stage that teaches a BiLSTM the teacher's chances."""

from pathlib import Path

import keras
import msgspec
import numpy as np

from termdex.tagging import teacher
from termdex.tagging.tokens import owners
from termdex.tagging.vectors import Numbering
from termdex.tagging.words import Subwords
from termdex.training.fit import Batches, Lessons, fit, one_cycle
from termdex.training.job import Say
from termdex.training.network import Network, Shape, span_loss, span_network
from termdex.training.shards import Work, finishing, load_examples, load_labels
from termdex.training.targets import span_targets, tokens_of


def distil(work: Work, shape: Shape, epochs: int, seed: int, say: Say, batch: int = 128) -> Network:
    """The student, trained now unless the work folder has it. An interrupted run goes on from its last epoch."""
    keras.utils.set_random_seed(seed)
    network = span_network(shape, dropout=0.0)
    if work.student_weights.exists():
        network.whole.load_weights(work.student_weights)
        return network
    network.words.get_layer("pieces").set_weights([np.load(work.first_vectors).astype(np.float32)])
    batches = Batches(_lessons(work.shards(), work), batch, seed)
    fit(network, span_loss, one_cycle(4e-3, epochs * len(batches)), batches, epochs, say, backup=work.folder / "backup")
    with finishing(work.student_weights) as partial:
        network.whole.save_weights(partial)
    return network


def _lessons(shards: list[Path], work: Work) -> Lessons:
    settings = msgspec.json.decode(work.blend.read_bytes(), type=teacher.Settings)
    blend = settings.blend
    numbering = Numbering()
    words, lengths, targets = [], [], []
    for shard in shards:
        examples = load_examples(shard)
        tokens = tokens_of(examples)
        weights = np.array([blend.get(example.group, blend[example.language]) for example in examples], np.float32)
        chances = teacher.blended(load_labels(shard), settings.styles, weights[owners(tokens.texts[::2])])
        words.append(numbering.numbers(tokens.words))
        lengths.append(np.diff(tokens.sentences))
        targets.append(span_targets(tokens, *chances))
    sentences = np.cumsum(np.concatenate([[0], *lengths]))
    return Lessons(Subwords(work.folder)(numbering.words), np.concatenate(words), sentences, np.concatenate(targets))
