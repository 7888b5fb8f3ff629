"""Search with facets, autocomplete, the glossary and export, on each store."""

import random
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median, quantiles
from typing import TypeVar

from benchmarks.harness import TERMDEX, Report, empty_stores, run
from termdex.store import open_store
from termdex.store.base import Store
from termdex.store.query import Query

T = TypeVar("T")

# The tighter targets hold up to this size.
SMALL = 40_000
WHOLE_GLOSSARY = 100_000
REQUESTS = 60


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    report = Report(f"Reading {papers:,} papers")
    for name, location, index in empty_stores(scratch, cluster):
        run([*TERMDEX, "index", data, "--store", location, "--index", index])
        time_reads(report, name, location, index, papers)


def time_reads(report: Report, name: str, location: str, index: str, papers: int) -> None:
    place = "--store", location, "--index", index
    limit = 300 if papers > SMALL else 50 if name == "embedded" else 100
    with open_store(location, index) as store:
        queries, prefixes = _requests(store)
        for kind, of_kind in queries.items():
            times = _milliseconds(store.search, of_kind)
            report.add(f"{name}: search with facets, {kind}, median", median(times), "ms")
            report.add(f"{name}: search with facets, {kind}, p95", _p95(times), "ms", at_most=limit)
        first, *times = _milliseconds(store.suggest, prefixes)
        report.add(f"{name}: autocomplete, first after a change", first, "ms")
        report.add(f"{name}: autocomplete, p95", _p95(times), "ms", at_most=20 if papers <= SMALL else None)
        report.add(f"{name}: one term's entry, p95", _p95(_milliseconds(store.term, _terms(queries))), "ms")
    whole_glossary = [["terms", "--format", "csv"]] if papers <= WHOLE_GLOSSARY else []
    for command in ["search", "model"], ["terms"], *whole_glossary, ["export"]:
        done = run([*TERMDEX, *command, *place])
        report.add(f"{name}: `{' '.join(command)}`", done.seconds, "s")
        report.add(f"{name}: `{' '.join(command)}`, peak memory", done.peak_mb, "MB")


def _requests(store: Store) -> tuple[dict[str, list[Query]], list[str]]:
    """Queries drawn from the papers themselves, so that a word is asked for as often as it is used."""
    chance = random.Random(0)
    hits = store.search(Query(), size=500, facets=()).hits
    terms = chance.choices([term for paper in hits for term in paper.terms], k=REQUESTS)
    words = chance.choices([word for paper in hits for word in paper.title.split() if len(word) > 3], k=REQUESTS)
    queries = {
        "the empty query": [Query()] * REQUESTS,
        "a word": [Query(text=word) for word in words],
        "a phrase": [Query(text=f'"{term.label}"') for term in terms],
        "a term": [Query(terms=(term.key,)) for term in terms],
        "years": [Query(year_from=paper.year) for paper in chance.choices(hits, k=REQUESTS)],
    }
    return queries, [term.label[:length] for term in terms for length in (1, 2, 4, 8)]


def _terms(queries: dict[str, list[Query]]) -> list[str]:
    return [query.terms[0] for query in queries["a term"]]


def _milliseconds(request: Callable[[T], object], arguments: Iterable[T]) -> list[float]:
    times = []
    for argument in arguments:
        started = time.perf_counter()
        request(argument)
        times.append((time.perf_counter() - started) * 1000)
    return times


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]
