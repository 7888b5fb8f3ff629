"""The recipe behind the shipped models: teach a transformer, let it label text, and distil it into a BiLSTM."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from termdex.errors import InputError
from termdex.tagging import teacher as runtime
from termdex.tagging.manifest import MANIFEST, Manifest, saving, write_manifest
from termdex.tagging.tagger import Tagger
from termdex.training.bilstm import save_span_model
from termdex.training.calibrate import teacher_settings
from termdex.training.card import write_card
from termdex.training.corpora import Corpus
from termdex.training.evaluation import evaluate, tagging_with
from termdex.training.job import Job
from termdex.training.lexicon import write_lexicon
from termdex.training.network import Shape
from termdex.training.preparing import prepare
from termdex.training.shards import Work, finishing, labels_path, load_examples, load_labels
from termdex.training.student import distil
from termdex.training.targets import languages_of, styles_of, tokens_of
from termdex.training.teacher import export_teacher
from termdex.training.teaching import label, taught
from termdex.training.transformer import DEFAULT_BASE

# For a language or a file of unlabelled texts, the weight of each style.
Blends = dict[str, dict[str, float]]

_EPOCHS = 3


def run_recipe(job: Job, sources: Sequence[str], validation: Sequence[Corpus], blends: Blends, output: Path) -> None:
    """Run the stages whose results `job.folder` lacks. `job.held_out` is the validation corpora's texts."""
    work, base = Work(job.folder), job.start or DEFAULT_BASE
    chosen = _weights(blends, job)
    _claim(work, (job.examples, job.held_out, job.unlabelled, chosen, base, job.seed))
    if not work.labelled.exists():
        job.say("Gathering text for the teacher to label")
        prepare(work, job.examples, job.held_out, job.unlabelled, job.seed)

    if not (work.teacher / MANIFEST).exists():
        teacher = taught(work, base, job.device, job.seed, job.say)
        label(
            teacher, [shard for shard in (work.validation, *work.shards()) if not labels_path(shard).exists()], job.say
        )
        manifest = Manifest(
            kind="teacher", languages=languages_of(job.examples), settings=msgspec.to_builtins(_blend(work, chosen))
        )
        with saving(work.teacher, manifest) as folder:
            export_teacher(teacher, work.tokenizer, folder)
            write_card(folder, manifest, job.examples, sources, {}, f"Fine-tuned from `{base}`.")

    shape = _lexicon(work)
    network = distil(work, shape, job.epochs or _EPOCHS, job.seed, job.say)
    manifest = Manifest(kind="bilstm", languages=languages_of(job.examples))
    with saving(output, manifest) as folder:
        manifest.settings = save_span_model(
            network, shape, work.folder, folder, manifest.languages, job.held_out
        ).settings
        write_manifest(folder, manifest)
        extractor = tagging_with(Tagger(folder, device="cpu"))
        scores = {f"On {corpus.name}, which set the thresholds": evaluate(corpus, extractor) for corpus in validation}
        write_card(folder, manifest, job.examples, sources, scores, f"Distilled from `{base}`, with seed {job.seed}.")


def _weights(blends: Blends, job: Job) -> dict[str, list[float]]:
    styles, names = styles_of(job.examples), {*languages_of(job.examples), *(text.group for text in job.unlabelled)}
    for name, weights in blends.items():
        if name not in names or not set(weights) <= set(styles):
            raise InputError(f"--blend {name}: give one of {sorted(names)}, and weights for some of {styles}")
    return {name: [weights.get(style, 0) for style in styles] for name, weights in blends.items()}


def _blend(work: Work, chosen: dict[str, list[float]]) -> runtime.Settings:
    """The blends of styles that the student learns: those that were chosen, else the best on the validation texts."""
    if not work.blend.exists():
        labelled, validation = load_examples(work.labelled), load_examples(work.validation)
        settings = teacher_settings(
            languages_of(labelled), styles_of(labelled), validation, load_labels(work.validation), chosen
        )
        with finishing(work.blend) as partial:
            partial.write_bytes(msgspec.json.encode(settings))
    return msgspec.json.decode(work.blend.read_bytes(), type=runtime.Settings)


def _lexicon(work: Work) -> Shape:
    if not work.first_vectors.exists():
        words = {word for shard in work.shards() for word in tokens_of(load_examples(shard)).words}
        with finishing(work.first_vectors) as partial:
            np.save(partial, write_lexicon(words, work.folder).astype(np.float16))
    return Shape(pieces=len(np.load(work.first_vectors)))


def _claim(work: Work, inputs: object) -> None:
    """Refuse to go on from stages that were made from other data."""
    digest, record = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest(), work.folder / "inputs.sha256"
    work.folder.mkdir(parents=True, exist_ok=True)
    if any(work.folder.iterdir()) and not (record.exists() and record.read_text() == digest):
        raise InputError(f"{work.folder} holds other files, or a run on other data: give a new --work folder")
    record.write_text(digest)
