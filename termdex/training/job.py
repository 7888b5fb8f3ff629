"""What a trainer is given. A trainer is a function `train(job) -> Manifest` that writes its files into `job.folder`."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from termdex.training.example import Example

Kind = Literal["crf", "bilstm", "teacher"]
Preset = Literal["default", "published"]
Say = Callable[[str], None]


class Job(Struct, kw_only=True):
    """A setting left at None is the preset's to choose.

    `held_out` may be empty. `unknown` is whether likely terms that no keyword covers count as unknown, not as
    non-terms. `start` is a model to start from.
    """

    say: Say
    folder: Path = Path()
    examples: list[Example] = []
    held_out: list[Example] = []
    unlabelled: list[Example] = []
    preset: Preset = "default"
    seed: int = 0
    epochs: int | None = None
    unknown: bool | None = None
    start: str | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    lexicons: list[Path] = []
    lexicon_features: Literal["j", "k", "jk"] = "jk"
    frequency: bool | None = None
