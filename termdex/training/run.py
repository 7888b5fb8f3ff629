"""One training run of any kind: check the data, hold some out, train, score, and save the model with its card."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

import msgspec

from termdex.errors import InputError, needs_extra
from termdex.tagging.manifest import Manifest, saving, write_manifest
from termdex.tagging.tagger import Tagger
from termdex.training.card import known_terms, write_card, write_known_terms
from termdex.training.corpora import Corpus
from termdex.training.evaluation import Score, evaluate, tagging_with
from termdex.training.example import Example
from termdex.training.job import Job, Kind, Say
from termdex.training.splits import split

FEWEST_TEXTS = 5
FEWEST_MENTIONS = 20


def train_model(kind: Kind, corpora: Sequence[Corpus], output: Path, job: Job, holdout: float = 0.1) -> list[Score]:
    """Save a model at `output`, whole or not at all, and return its scores on the held-out share of the texts."""
    examples = usable([example for corpus in corpora for example in corpus.examples], job.say)
    job.examples, job.held_out = split(examples, holdout, job.seed)
    job.say(f"Training on {len(job.examples):,} texts, with {len(job.held_out):,} held out")
    manifest = Manifest(kind=kind, languages=[])
    with saving(output, manifest) as job.folder:
        for field, value in msgspec.structs.asdict(_run_trainer(kind, job)).items():
            setattr(manifest, field, value)
        known = known_terms(job.examples)
        write_known_terms(job.folder, known)
        write_manifest(job.folder, manifest)
        scores = {}
        if held_out := [example for example in job.held_out if example.language in manifest.languages]:
            extractor = tagging_with(Tagger(job.folder, device="cpu"))
            scores[f"On {len(held_out):,} held-out texts"] = evaluate(Corpus("", held_out), extractor, known=known)
        learned = [example for example in job.examples if example.language in manifest.languages]
        write_card(job.folder, manifest, learned, [corpus.name for corpus in corpora], scores, _notes(job))
    return next(iter(scores.values()), [])


def usable(examples: Sequence[Example], say: Say) -> list[Example]:
    """The examples that can teach something, or an error if they are too few."""
    if not any(example.spans for example in examples):
        raise InputError(why_unlabelled(examples))
    # A paper whose text has none of its keywords still has terms, and would teach that it has none.
    kept = [example for example in examples if example.spans or example.style != "keywords"]
    if len(kept) < len(examples):
        say(f"Left out {len(examples) - len(kept):,} papers whose text has none of their keywords")

    texts = Counter(example.language for example in kept if example.spans)
    mentions = Counter(example.language for example in kept for _ in example.spans)
    enough = {code for code in texts if texts[code] >= FEWEST_TEXTS and mentions[code] >= FEWEST_MENTIONS}
    if not enough:
        code, count = texts.most_common(1)[0]
        raise InputError(
            f"too little data: {mentions[code]} labelled mentions in {count} texts ({code}). Training needs at least "
            f"{FEWEST_MENTIONS} in {FEWEST_TEXTS} texts of one language, and a good model a few hundred texts"
        )
    if rare := Counter(example.language for example in kept if example.language not in enough):
        say(f"Left out languages with too few texts: {', '.join(f'{code} ({n})' for code, n in rare.items())}")
    return [example for example in kept if example.language in enough]


def why_unlabelled(examples: Sequence[Example]) -> str:
    styles = {example.style for example in examples}
    if any(example.keywords for example in examples):
        return f"no keyword was found in any of the {len(examples):,} texts: are they in the texts' language?"
    if "keywords" in styles:
        return "no paper has keywords: name their column with --column keywords=NAME, or give a list with --terms"
    if "list" in styles:
        return f"no term of the list was found in any of the {len(examples):,} texts"
    return f"none of the {len(examples):,} texts has a labelled term"


def _run_trainer(kind: Kind, job: Job) -> Manifest:
    with needs_extra(f"train {kind}", "teacher" if kind == "teacher" else "train"):
        trainer: Callable[[Job], Manifest] = import_module(f"termdex.training.{kind}").train
        return trainer(job)


def _notes(job: Job) -> str:
    notes = [f"Preset `{job.preset}`, seed {job.seed}."]
    if job.start:
        notes.append(f"Started from the model `{Path(job.start).name}`.")
    if job.lexicons:
        notes.append(f"Holds entries of: {', '.join(f'`{path.name}`' for path in job.lexicons)}.")
    if any(example.keywords for example in job.held_out):
        notes.append(
            "Keywords cover only some of a text's terms, so precision against them is lower than it really is."
        )
    return " ".join(notes)
