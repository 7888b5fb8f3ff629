"""Draws accuracy against speed, a panel for each corpus: python -m benchmarks.peers.chart RESULTS.json CHART.svg."""

import json
import sys
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

_OURS, _THEIRS = "#0b62c4", "#666666"
_STYLE = {
    "axes.edgecolor": "#bbbbbb",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "svg.hashsalt": "termdex",
    "xtick.minor.size": 0,
}


def draw(results: list[dict[str, Any]], path: Path) -> None:
    speeds = [result["abstracts_per_second"] for result in results]
    highest = max(f1 for result in results for f1 in result["f1"].values())
    with rc_context(_STYLE):
        figure = Figure(figsize=(9.6, 3.3), layout="constrained")
        panels = figure.subplots(1, len(results[0]["f1"]), sharex=True, sharey=True)
        for panel, corpus in zip(panels, results[0]["f1"], strict=True):
            for result, speed in zip(results, speeds, strict=True):
                ours, point = result["name"].startswith("termdex"), (speed, result["f1"][corpus])
                colour = _OURS if ours else _THEIRS
                panel.scatter(*point, color=colour, s=45 if ours else 25, zorder=3)
                below = _crowded(result, results, corpus)
                panel.annotate(
                    result["name"],
                    point,
                    xytext=(0, -13 if below else 6),
                    textcoords="offset points",
                    ha="center",
                    color=colour,
                    weight="bold" if ours else "normal",
                )
            panel.set(title=corpus, xscale="log", xlim=(min(speeds) / 10, max(speeds) * 10), ylim=(0, highest + 10))
            panel.xaxis.set_major_formatter("{x:,g}")
            panel.grid(axis="y", color="#eeeeee")
        panels[0].set_ylabel("F1 (%)")
        figure.supxlabel("Abstracts a second on one core", fontsize=9)
        figure.savefig(path, metadata={"Date": None})


def _crowded(result: dict[str, Any], results: list[dict[str, Any]], corpus: str) -> bool:
    """Whether another point is just above this one, where its name would go."""
    return any(
        0 < other["f1"][corpus] - result["f1"][corpus] < 3
        and 1 / 4 < other["abstracts_per_second"] / result["abstracts_per_second"] < 4
        for other in results
    )


if __name__ == "__main__":
    draw(json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2]))
