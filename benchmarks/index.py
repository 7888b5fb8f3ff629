"""`index` and `retag` on two cores, in each store: beside `tag` alone, and beside YAKE with a bulk helper."""

from pathlib import Path

from benchmarks.harness import STEADY_PAPERS, TERMDEX, Report, empty_stores, peer_seconds, python, run

FROM_PYTHON = """
with termdex.open_store(*sys.argv[2:], create=True) as store:
    termdex.index(sys.argv[1], store, tagger=tagger)
"""


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    report = Report(f"index and retag, {papers:,} papers, two cores")
    steady = papers >= STEADY_PAPERS
    tag = run([*TERMDEX, "tag", data], cores=2)
    report.add("tag alone", papers / tag.seconds, "papers/s")

    for name, location, index in empty_stores(scratch, cluster):
        library = run(python(FROM_PYTHON, data, location, index), cores=2)
        report.add(f"{name}: index from Python", papers / library.seconds, "papers/s")

    for name, location, index in empty_stores(scratch, cluster):
        store = ["--store", location, "--index", index]
        first = run([*TERMDEX, "index", data, *store], cores=2)
        report.add(f"{name}: index", papers / first.seconds, "papers/s")
        report.add(f"{name}: peak memory, all processes", first.peak_mb, "MB")
        if name == "embedded":
            report.add(
                f"{name}: against tag alone", tag.seconds / first.seconds, "x", at_least=0.75 if steady else None
            )
        else:
            peer = peer_seconds(data, papers, scratch, cores=2, cluster=cluster)
            report.add(f"{name}: YAKE and the bulk helper", papers / peer, "papers/s")
            report.add(f"{name}: against those", peer / first.seconds, "x", at_least=6 if steady else None)

        again = run([*TERMDEX, "index", data, *store], cores=2)
        report.add(f"{name}: index again, nothing changed", papers / again.seconds, "papers/s")
        retag = run([*TERMDEX, "retag", "--all", *store], cores=2)
        report.add(f"{name}: retag --all", papers / retag.seconds, "papers/s")
        idle = run([*TERMDEX, "retag", *store], cores=2)
        report.add(f"{name}: retag with nothing to do", idle.seconds, "s", at_most=2)
