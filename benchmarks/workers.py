"""Celery's workers beside local indexing. Run as a script, it puts one job through every accident instead."""

import argparse
import json
import os
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.harness import STEADY_PAPERS, TERMDEX, Report, run, scratch_index
from termdex.ingest.pool import available_cores
from termdex.tagging.tagger import Tagger
from termdex.worker.devices import plan
from tests.servers import OpenSearch, Valkey
from tests.worker.accidents import index_through_accidents, retag_through_edits
from tests.worker.site import Site, stop

ROUNDS = 3


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    if not cluster:
        return
    local, queued = [], []
    tagger = Tagger(os.environ.get("TERMDEX_MODEL", "default"), device=os.environ.get("TERMDEX_DEVICE", "auto"))
    processes = plan(tagger, int(os.environ.get("TERMDEX_JOBS", 0))).processes
    with Valkey() as redis:
        # In turns, and the best of each, so that neither side pays for warming the cluster up.
        for _ in range(ROUNDS):
            with scratch_index(cluster) as index:
                local.append(run([*TERMDEX, "index", data, "--store", cluster, "--index", index]).seconds)
            with scratch_index(cluster) as index, Site(cluster, redis.url, index, scratch) as site:
                worker = site.worker(jobs=processes, module="termdex")
                queued.append(run([*TERMDEX, "index", data], env=site.environment).seconds)
                idle = run([*TERMDEX, "retag"], env=site.environment).seconds
                stop(worker)
    report = Report(f"Celery, {papers:,} papers, {available_cores()} cores")
    report.add("local index", papers / min(local), "papers/s")
    report.add("index through a running worker", papers / min(queued), "papers/s")
    report.add("against local", min(local) / min(queued), "x", at_least=0.85 if papers >= STEADY_PAPERS else None)
    report.add("retag --broker with nothing to do", idle, "s", at_most=2)


def accidents(data: Path, papers: int) -> None:
    """It starts its own servers, since it kills them. An assertion fails if a paper is lost, doubled or stale."""
    with data.open("rb") as file:
        records = [json.loads(line) for line in islice(file, papers)]
    report = Report(f"Accidents in one job of {len(records):,} papers, default settings")
    with (
        tempfile.TemporaryDirectory() as folder,
        OpenSearch() as opensearch,
        Valkey() as redis,
        Site(opensearch.url, redis.url, "accidents", Path(folder)) as site,
    ):
        seconds = index_through_accidents(site, opensearch, redis, records)
        report.add("crashing, hanging and raising papers: until all three are isolated", seconds.pop("poison"), "s")
        for accident, taken in seconds.items():
            report.add(f"{accident}: until every queued paper is stored", taken, "s", at_most=120)
        Path(folder, "cured").touch()
        site.run("failures", "--replay")
        report.add("papers stored after the replay", len(site.stored()), at_least=len(records), at_most=len(records))
        report.add("re-tagged papers that gave way to an edit or a deletion", retag_through_edits(site, records))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workers", description=accidents.__doc__)
    parser.add_argument("data", type=Path, help="papers as JSON Lines, each with its own id")
    parser.add_argument("--papers", type=int, default=20_000, help="1,500 or more")
    arguments = parser.parse_args()
    accidents(arguments.data, arguments.papers)
    raise SystemExit(Report.missed)
