"""`tag` on one core beside YAKE, on two cores against one, and from Python."""

from pathlib import Path

from benchmarks.harness import STEADY_PAPERS, TERMDEX, Report, peer_seconds, python, run


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    report = Report(f"tag, {papers:,} papers")
    steady = papers >= STEADY_PAPERS
    one = run([*TERMDEX, "tag", data], cores=1)
    yake = peer_seconds(data, papers, scratch, cores=1)
    report.add("One core", papers / one.seconds, "papers/s")
    report.add("YAKE (top 20), one core", papers / yake, "papers/s")
    report.add("Against YAKE", yake / one.seconds, "x", at_least=8 if steady else None)
    report.add("Memory of one tagging process", one.process_mb, "MB", at_most=500)

    two = run([*TERMDEX, "tag", data], cores=2)
    report.add("Two cores", papers / two.seconds, "papers/s")
    report.add("Two cores against one", one.seconds / two.seconds, "x", at_least=1.7 if steady else None)
    report.add("Memory on two cores, all processes", two.peak_mb, "MB")

    library = run(python("for paper in termdex.tag(sys.argv[1], tagger=tagger): pass", data), cores=2)
    report.add("From Python, two cores", papers / library.seconds, "papers/s")
