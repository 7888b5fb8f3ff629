"""`train teacher`: a transformer that tags by itself, or labels text for a student."""

import shutil
import tempfile
import warnings
from pathlib import Path

import msgspec
import torch

from termdex.errors import InputError
from termdex.tagging.decoding import sigmoid
from termdex.tagging.manifest import Manifest
from termdex.tagging.teacher import GRAPH, TOKENIZER
from termdex.training.calibrate import teacher_settings
from termdex.training.job import Job
from termdex.training.quantise import quantise
from termdex.training.targets import languages_of, styles_of, tokens_of
from termdex.training.transformer import DEFAULT_BASE, PASSES, Transformer


def train(job: Job) -> Manifest:
    if job.preset != "default":
        raise InputError("train teacher has no published preset")
    styles, languages = styles_of(job.examples), languages_of(job.examples)
    with tempfile.TemporaryDirectory() as scratch:
        teacher = Transformer(job.start or DEFAULT_BASE, styles, Path(scratch), job.device)
        teacher.fit(job.examples, job.epochs or PASSES, job.seed, job.say)
        chances = sigmoid(teacher.predict(tokens_of(job.held_out)))
        export_teacher(teacher, Path(scratch), job.folder)
    settings = teacher_settings(languages, styles, job.held_out, chances, {})
    return Manifest(kind="teacher", languages=languages, settings=msgspec.to_builtins(settings))


def export_teacher(teacher: Transformer, tokenizer: Path, folder: Path) -> None:
    """Write the int8 graph and the tokenizer."""
    shutil.copy(tokenizer / TOKENIZER, folder)
    ids, axes = torch.ones(1, 8, dtype=torch.int64), {0: "windows", 1: "pieces"}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        graph = Path(scratch, GRAPH)
        torch.onnx.export(
            teacher.cpu().eval(),
            (ids, torch.ones_like(ids)),
            str(graph),
            input_names=["ids", "mask"],
            dynamic_axes={"ids": axes, "mask": axes},
            dynamo=False,
        )
        quantise(graph, folder / GRAPH, ["Gather", "MatMul"])
