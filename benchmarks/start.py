"""How soon the commands answer from a cold start."""

from pathlib import Path
from statistics import median

from benchmarks.harness import TERMDEX, Report, empty_stores, run

TEXT = "Convolutional neural networks detect diabetic retinopathy in fundus photographs."


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    report = Report(f"Cold starts, {papers:,} papers in the store, median of five")

    def add(name: str, arguments: list[str], limit: float) -> None:
        report.add(name, median(run([*TERMDEX, *arguments]).seconds for _ in range(5)), "s", at_most=limit)

    add("--help", ["--help"], 0.5)
    add("tag --text", ["tag", "--text", TEXT], 1.5)
    for name, location, index in empty_stores(scratch, cluster):
        store = ["--store", location, "--index", index]
        run([*TERMDEX, "index", data, *store])
        add(f"status, {name}", ["status", *store], 0.5)
        add(f"search, {name}", ["search", "neural network", *store], 0.5)
