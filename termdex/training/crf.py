"""Trains a CRF for each language with CRFsuite."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import pycrfsuite

from termdex.errors import InputError, ModelError
from termdex.tagging.crf import resources_file, weights_file
from termdex.tagging.crf_features import Features
from termdex.tagging.manifest import Manifest
from termdex.tagging.tokens import tokenize
from termdex.training import pos
from termdex.training.bilingual import lexicon_features
from termdex.training.example import Example, Span
from termdex.training.job import Job, Say
from termdex.training.labels import UNKNOWN, likely_terms, token_labels

# Chosen on ScienceIE's training set and on a left-out ACTER domain.
_THRESHOLD = 0.3
_ITERATIONS = 60
_STRONGEST_PENALTY = 10.0
_WORDS_PER_PENALTY = 10_000


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    say: Say

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration" and (step := self.logparser.last_iteration)["num"] % 10 == 0:
            self.say(f"  iteration {step['num']}: loss {step['loss']:,.0f}")


def train(job: Job) -> Manifest:
    """The `published` preset leaves all to CRFsuite's defaults, and has the paper's features alone."""
    tuned = job.preset == "default"
    present = {example.language for example in job.examples}
    languages = [language for language in pos.LANGUAGES if language in present]
    if others := ", ".join(sorted(present - set(languages))):
        problem = f"the CRF has part-of-speech tags for {', '.join(pos.LANGUAGES)}, and none for {others}"
        if not languages:
            raise InputError(problem)
        job.say(f"Left out some texts: {problem}")

    settings: dict[str, Any] = {
        "threshold": _THRESHOLD if tuned else None,
        "frequency": tuned if job.frequency is None else job.frequency,
        "unknown": tuned if job.unknown is None else job.unknown,
        "lexicon_features": job.lexicon_features if job.lexicons else "",
    }
    settings["crfsuite"] = {language: _train_language(job, language, settings) for language in languages}
    return Manifest(kind="crf", languages=languages, settings=settings)


def _train_language(job: Job, language: str, settings: dict[str, Any]) -> dict[str, float]:
    examples = [example for example in job.examples if example.language == language]
    job.say(f"Making the features of {len(examples):,} texts ({language})")
    words = tokenize([example.text for example in examples]).words
    resources = pos.resources(language, frequency=settings["frequency"])
    resources.lexicon = lexicon_features(job.lexicons, job.lexicon_features, set(map(str.lower, words)))
    resources.save(resources_file(job.folder, language))

    trainer, features = _Trainer(), Features(resources)
    trainer.say = job.say
    unknown = likely_terms(examples) if settings["unknown"] else [[] for _ in examples]
    for example, spans in zip(examples, unknown, strict=True):
        for rows, labels in _sequences(example, spans, features):
            trainer.append(rows, labels)

    parameters: dict[str, float] = {}
    if job.preset == "default":
        # The penalty that suits a large corpus would drown a small one.
        penalty = round(min(len(words) / _WORDS_PER_PENALTY, _STRONGEST_PENALTY), 3)
        parameters = {"c2": penalty, "max_iterations": _ITERATIONS}
    if job.epochs:
        parameters["max_iterations"] = job.epochs
    trainer.set_params(parameters)
    trainer.train(str(weights_file(job.folder, language)))
    _check_written(weights_file(job.folder, language))
    return parameters


def _sequences(
    example: Example, unknown: Sequence[Span], features: Features
) -> Iterator[tuple[list[list[str]], list[str]]]:
    """The stretches of each sentence whose labels are known. Their features still see the whole sentence."""
    tokens = tokenize([example.text])
    labels = token_labels(tokens, example.spans, unknown)
    for start, stop in pairwise(tokens.sentences.tolist()):
        pairs = zip(features.of(tokens.words[start:stop]), labels[start:stop], strict=True)
        for is_unknown, stretch in groupby(pairs, lambda pair: pair[1] == UNKNOWN):
            if not is_unknown:
                rows, known = zip(*stretch, strict=True)
                yield list(rows), list(known)


def _check_written(path: Path) -> None:
    """CRFsuite ignores failed writes, and would crash on the cut file. The header gives the full length."""
    data = path.read_bytes() if path.is_file() else b""
    if not data.startswith(b"lCRF") or int.from_bytes(data[4:8], "little") != len(data):
        raise ModelError(f"could not write {path.name} in full: is the disk full?")
