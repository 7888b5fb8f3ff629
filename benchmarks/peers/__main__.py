"""Scores and times the peers and termdex's models on one core, and writes the results as JSON and as a chart.

Install the `peers` extra and spaCy's en_core_web_sm first.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.peers.chart import draw
from benchmarks.peers.extractors import PEERS
from termdex.tagging.tagger import Tagger
from termdex.training.corpora import Reading, read_corpora, read_examples
from termdex.training.evaluation import Extractor, evaluate, tagging_with
from termdex.training.example import Example


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("--acter", type=Path, required=True, help="ACTER's en/htfl folder")
    parser.add_argument("--scienceie", type=Path, required=True, help="ScienceIE's dev folder")
    parser.add_argument("--inspec", type=Path, required=True, help="Inspec as JSON Lines, with a `split` field")
    parser.add_argument("--abstracts", type=Path, required=True, help="English papers to time the extractors on")
    parser.add_argument("--models", nargs="*", default=["default"], help="termdex's models, by name or folder")
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--seconds", type=float, default=5, help="how long each extractor is timed")
    parser.add_argument("--texts", type=int, help="score only so many texts of each corpus, as a trial")
    parser.add_argument("--retime", action="store_true", help="keep the scores of the last run, and only time again")
    parser.add_argument("--output", type=Path, default=Path("peers"), help="gets the suffixes .json and .svg")
    arguments = parser.parse_args()
    if len(cores := sorted(os.sched_getaffinity(0))) > 1:
        # NumPy has counted the cores already, so start again on one.
        os.sched_setaffinity(0, cores[:1])
        os.execve(sys.executable, sys.orig_argv, os.environ | {"OMP_NUM_THREADS": "1"})

    tasks = {
        "ACTER heart failure: term list": (arguments.acter, None, "term list with entities"),
        "ScienceIE: each paper's terms": (arguments.scienceie, None, "paper terms"),
        "Inspec: ten best keywords": (arguments.inspec, "validation", "keywords@10"),
    }
    corpora = {title: read_corpora(path, Reading(split=split))[0] for title, (path, split, _) in tasks.items()}
    for corpus in corpora.values():
        corpus.examples = corpus.examples[: arguments.texts]
    abstracts = read_examples(arguments.abstracts, language="en")
    makers: dict[str, Callable[[], Extractor]] = {name: PEERS[name] for name in arguments.peers}
    for model in arguments.models:
        makers["termdex" if model == "default" else f"termdex {Path(model).name}"] = partial(_termdex, model)

    saved = arguments.output.with_suffix(".json")
    earlier = {result["name"]: result for result in json.loads(saved.read_bytes())} if arguments.retime else {}
    results = []
    for name, make in makers.items():
        extractor = make()
        result = earlier.get(name)
        if not result:
            scores = {
                title: next(score for score in evaluate(corpus, extractor) if score.measure == tasks[title][2])
                for title, corpus in corpora.items()
            }
            result = {
                "name": name,
                "f1": {title: score.f1 for title, score in scores.items()},
                "intervals": {title: score.interval for title, score in scores.items()},
            }
        results.append(result | {"abstracts_per_second": round(_speed(extractor, abstracts, arguments.seconds), 1)})
        print(json.dumps(results[-1]), flush=True)
        saved.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    draw(results, arguments.output.with_suffix(".svg"))


def _termdex(model: str) -> Extractor:
    return tagging_with(Tagger(model, device="cpu"))


def _speed(extractor: Extractor, abstracts: Sequence[Example], seconds: float) -> float:
    """Abstracts a second, each seen once. The batches double, so that a slow extractor stops in time."""
    done, started = 0, time.perf_counter()
    while done < len(abstracts) and time.perf_counter() - started < seconds:
        done += len(extractor(abstracts[done : done + min(max(done, 4), 256)]))
    return done / (time.perf_counter() - started)


main()
