"""One long load into each store: its rate at the start and at the end, and searches of what it leaves."""

from pathlib import Path

from benchmarks.harness import Report, empty_stores, python, run
from benchmarks.search import time_reads

LOAD = """
import time
from termdex.ingest.pipeline import index_records
from termdex.ingest.summary import Tally
with termdex.open_store(*sys.argv[2:], create=True) as store:
    tally = Tally(lambda total: print(total.done, time.monotonic()))
    index_records(store, tagger, termdex.read(sys.argv[1]), tally)
"""


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    report = Report(f"A load of {papers:,} papers, two cores")
    log = scratch / "progress"
    for name, location, index in empty_stores(scratch, cluster):
        load = run(python(LOAD, data, location, index), cores=2, output=log)
        report.add(f"{name}: whole load", papers / load.seconds, "papers/s")
        report.add(f"{name}: peak memory, all processes", load.peak_mb, "MB")
        report.add(f"{name}: peak memory, largest process", load.process_mb, "MB")
        marks = [[float(figure) for figure in line.split()] for line in log.read_text().splitlines()]
        if tenth := len(marks) // 10:
            start, end = _rate(marks[0], marks[tenth]), _rate(marks[-1 - tenth], marks[-1])
            report.add(f"{name}: first tenth", start, "papers/s")
            report.add(f"{name}: last tenth", end, "papers/s")
            report.add(f"{name}: last against first", end / start, "x", at_least=0.8)
        report.add(f"{name}: size on disk", _megabytes(location, index, cluster), "MB")
        time_reads(report, name, location, index, papers)


def _rate(first: list[float], last: list[float]) -> float:
    return (last[0] - first[0]) / (last[1] - first[1])


def _megabytes(location: str, index: str, cluster: str | None) -> float:
    if location != cluster:
        return sum(path.stat().st_size for path in Path(location).rglob("*") if path.is_file()) / 1e6
    from opensearchpy import OpenSearch

    return float(OpenSearch(cluster).indices.stats(index=index)["_all"]["primaries"]["store"]["size_in_bytes"]) / 1e6
