"""What ten times the papers costs `index`, `retag` and `export` in time and memory."""

from pathlib import Path

from benchmarks.harness import STEADY_PAPERS, TERMDEX, Report, Run, empty_stores, head, run


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    if papers < STEADY_PAPERS:
        return
    report = Report(f"{papers:,} papers against {papers // 10:,}, two cores")
    small, large = _runs(head(data, papers // 10, scratch), scratch, cluster), _runs(data, scratch, cluster)
    for name, run_large in large.items():
        report.add(f"{name}, time", run_large.seconds / small[name].seconds, "x", at_most=11)
        report.add(f"{name}, memory", run_large.peak_mb / small[name].peak_mb, "x", at_most=1.5)


def _runs(data: Path, scratch: Path, cluster: str | None) -> dict[str, Run]:
    return {
        f"{name}: {command[0]}": run([*TERMDEX, *command, "--store", location, "--index", index], cores=2)
        for name, location, index in empty_stores(scratch, cluster)
        for command in (["index", str(data)], ["retag", "--all"], ["export"])
    }
