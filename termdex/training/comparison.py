"""Several models on several corpora, side by side."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from termdex.errors import InputError
from termdex.tagging.manifest import locate
from termdex.tagging.tagger import Device, Tagger
from termdex.training.card import SCORE_HEADER, markdown_table, read_known_terms, score_cells
from termdex.training.corpora import Corpus
from termdex.training.evaluation import CUTS, Score, evaluate, tagging_with
from termdex.training.job import Say
from termdex.training.run import why_unlabelled


class Result(Struct):
    corpus: str
    texts: int
    model: str
    scores: list[Score]


def compare(
    corpora: Sequence[Corpus],
    models: Sequence[str],
    *,
    say: Say,
    rules: Path | None = None,
    device: Device = "auto",
    known: set[str] | None = None,
    cuts: Sequence[int] | None = None,
) -> list[Result]:
    """`known` stands in for the training terms of a model that does not list its own."""
    taggers = {model: Tagger(model, rules, device) for model in models}
    results = []
    for whole in corpora:
        corpus = _labelled_part(whole, say)
        for model, tagger in taggers.items():
            say(f"Scoring {model} on {corpus.name}")
            if lacking := sorted({example.language for example in corpus.examples} - set(tagger.languages)):
                say(f"{model} finds no terms in {', '.join(lacking)}: those texts count as missed")
            terms = read_known_terms(locate(model)) or known
            scores = evaluate(corpus, tagging_with(tagger), known=terms, cuts=cuts or CUTS)
            results.append(Result(corpus.name, len(corpus.examples), model, scores))
    return results


def _labelled_part(corpus: Corpus, say: Say) -> Corpus:
    """A paper with no keywords has no right answers to compare with."""
    kept = [example for example in corpus.examples if example.keywords or example.style != "keywords"]
    if not any(example.spans or example.keywords for example in kept):
        raise InputError(f"{corpus.name}: {why_unlabelled(corpus.examples)}")
    if len(kept) < len(corpus.examples):
        say(f"Left out {len(corpus.examples) - len(kept):,} papers with no keywords")
    return Corpus(corpus.name, kept, corpus.term_lists)


def side_by_side(results: Sequence[Result]) -> str:
    """A table for each corpus, in which the models' rows for one measure stand together."""
    tables = []
    for (name, texts), group in groupby(results, lambda result: (result.corpus, result.texts)):
        rows: dict[str, list[list[str]]] = {}
        for result in sorted(group, key=lambda result: -len(result.scores)):
            for score in result.scores:
                rows.setdefault(score.measure, []).append([score.measure, result.model, *score_cells(score)])
        table = markdown_table(["Measure", "Model", *SCORE_HEADER], (row for same in rows.values() for row in same))
        tables.append(f"{name}: {texts:,} texts\n\n{table}")
    return "\n\n".join(tables)
