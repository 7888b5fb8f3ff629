"""The recipe's work folder holds unlabelled text in shards, each beside the teacher's labels for it."""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np

from termdex.tagging.decoding import WIDTH, room, sigmoid
from termdex.tagging.spans import Floats
from termdex.tagging.tokens import Tokens
from termdex.training.example import Example

# Labels are logits in steps of a half. The lowest step stands for no chance at all, which makes them compress well.
_FLOOR, _STEPS = -5.0, 20
_CHANCES = np.append(0, sigmoid((_FLOOR + np.arange(1, _STEPS + 1) / 2).astype(np.float32))).astype(np.float32)


class Work:
    """Where each stage leaves its result. A stage whose result is there is not run again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.labelled = folder / "labelled.gz"
        self.validation = folder / "validation.gz"
        self.teacher_weights = folder / "teacher.safetensors"
        self.tokenizer = folder / "tokenizer"
        self.teacher = folder / "teacher"
        self.blend = folder / "blend.json"
        self.first_vectors = folder / "pieces.npy"
        self.student_weights = folder / "student.weights.h5"

    def shard(self, number: int) -> Path:
        return self.folder / f"texts-{number:04}.gz"

    def shards(self) -> list[Path]:
        return sorted(self.folder.glob("texts-*.gz"))


@contextmanager
def finishing(path: Path) -> Iterator[Path]:
    """Yield a name to write to, and rename it at the end: a stage that finds its file knows that it is whole."""
    partial = path.with_name(f"partial-{path.name}")
    yield partial
    partial.replace(path)


def save_examples(path: Path, examples: Sequence[Example]) -> None:
    with finishing(path) as partial:
        partial.write_bytes(gzip.compress(msgspec.json.encode(examples), 6))


def load_examples(path: Path) -> list[Example]:
    return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=list[Example])


def labels_path(shard: Path) -> Path:
    return shard.with_suffix(".npz")


def save_labels(shard: Path, tokens: Tokens, logits: Floats) -> None:
    steps = np.rint(2 * (logits - _FLOOR)).clip(0, _STEPS).astype(np.uint8)
    steps *= (np.arange(WIDTH)[:, None] < room(tokens.sentences))[:, None]
    with finishing(labels_path(shard)) as partial:
        np.savez_compressed(partial, steps=steps)


def load_labels(shard: Path) -> Floats:
    """The teacher's chances by width, style and first token."""
    chances: Floats = _CHANCES[np.load(labels_path(shard))["steps"]]
    return chances
