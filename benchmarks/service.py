"""The page's requests over HTTP on both stores, and `POST /tag` against the command line."""

import random
import statistics
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import STEADY_PAPERS, TERMDEX, Report, empty_stores, head, run
from tests.service.running import Service

REQUESTS = 200
SEARCH_TARGETS = {"embedded": 50, "cluster": 100}
# The targets are set for a collection of this size.
TARGET_PAPERS = 40_000

Request = tuple[str, dict[str, object]]


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    report = Report(f"service, {papers:,} papers")
    judged = papers <= TARGET_PAPERS
    lines = data.read_bytes().splitlines()
    for name, location, index in empty_stores(scratch, cluster):
        with Service(data, "--store", location, "--index", index) as service:
            # The terms that most papers have: they are what people click, and they have the most hits to count.
            values = service.get("/search", facet="terms", facet_size=1000, order="count")["facets"]["terms"]
            terms = [value["label"] for value in random.Random(0).choices(values, k=4 * REQUESTS)]
            typing = [[("/suggest", {"prefix": term[: 1 + n % 8], "size": 8})] for n, term in enumerate(terms[1::4])]
            for what, actions, target in [
                ("Search with facets", _searches(terms[0::4]), SEARCH_TARGETS[name]),
                ("Autocomplete", typing, 20),
                ("Term view, its four requests in a row", map(_term_view, terms[2::4]), None),
                ("First page, all papers", [[("/search", {"facet_size": 40})]] * 20, None),
            ]:
                report.add(f"{what}, {name}, p95", _p95(service, actions), "ms", at_most=target if judged else None)
            if papers >= STEADY_PAPERS:
                with ThreadPoolExecutor(1) as threads:
                    tagging = threads.submit(_post_all, service, lines[:STEADY_PAPERS], 1000)
                    busy = (search for search in _searches(terms[3::4]) if not tagging.done())
                    report.add(f"Search while all cores tag, {name}, p95", _p95(service, busy), "ms")
                    tagging.result()

    if papers >= STEADY_PAPERS:
        _tagging(report, data, lines, scratch)


def _tagging(report: Report, data: Path, lines: list[bytes], scratch: Path) -> None:
    """Start-up is left out on both sides."""
    command = run([*TERMDEX, "tag", data]).seconds - run([*TERMDEX, "tag", head(data, 1, scratch)]).seconds
    report.add("The command `tag`, once started", len(lines) / command, "papers/s")
    with Service() as service:
        _post_all(service, lines[:1000], 1000)
        for size in (100, 1000):
            started = time.perf_counter()
            _post_all(service, lines, size)
            seconds = time.perf_counter() - started
            report.add(f"POST /tag, one client, batches of {size:,}", len(lines) / seconds, "papers/s")
            report.add("Against the command", command / seconds, "x", at_least=0.8)


def _searches(terms: list[str]) -> list[list[Request]]:
    """By words and by term, in turn."""
    return [[("/search", {"facet_size": 40, "q" if n % 2 else "term": term})] for n, term in enumerate(terms)]


def _term_view(term: str) -> list[Request]:
    return [
        ("/term", {"term": term}),
        ("/search", {"term": term, "size": 16, "facet": ["terms", "year", "categories"], "facet_size": 13}),
        ("/search", {"size": 0, "facet": "year"}),
        ("/suggest", {"prefix": term, "size": 9}),
    ]


def _p95(service: Service, actions: Iterable[list[Request]]) -> float:
    """In milliseconds, for actions that each make some requests."""
    times = []
    for requests in actions:
        started = time.perf_counter()
        for path, parameters in requests:
            service.http.get(path, params=parameters).raise_for_status()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def _post_all(service: Service, lines: list[bytes], size: int) -> None:
    for start in range(0, len(lines), size):
        body = b"[%b]" % b",".join(lines[start : start + size])
        service.http.post("/tag", content=body, headers={"Content-Type": "application/json"}).raise_for_status()
