"""Runs the benchmarks. A part is any module here with a function `measure(data, papers, scratch, cluster)`."""

import argparse
import os
import pkgutil
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Report
from benchmarks.vary import write_papers

HERE = Path(__file__).parent
# It takes long and is only of interest at a million papers.
ONLY_ON_REQUEST = {"load"}


def main() -> None:
    modules = [module.name for module in pkgutil.iter_modules([str(HERE)]) if not module.ispkg]
    parts = [name for name in modules if "\ndef measure(" in (HERE / f"{name}.py").read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure termdex beside its peers.")
    parser.add_argument("data", type=Path, help="papers as JSON Lines; varied copies make up for any that it lacks")
    parser.add_argument("--only", nargs="+", choices=parts, default=sorted(set(parts) - ONLY_ON_REQUEST))
    parser.add_argument("--sizes", nargs="+", type=int, default=[10, 10_000, 100_000], help="numbers of papers")
    parser.add_argument("--cluster", help="the URL of a cluster in which to make and remove indexes")
    parser.add_argument("--model", help="a model other than the default one")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"])
    arguments = parser.parse_args()
    for setting in ("model", "device"):
        if value := getattr(arguments, setting):
            os.environ[f"TERMDEX_{setting.upper()}"] = value

    broken = []
    for papers in arguments.sizes:
        with tempfile.TemporaryDirectory(prefix="termdex-benchmarks-") as folder:
            data = Path(folder, "papers.jsonl")
            write_papers(arguments.data, papers, data)
            for part in arguments.only:
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    try:
                        import_module(f"benchmarks.{part}").measure(data, papers, Path(scratch), arguments.cluster)
                    except (Exception, SystemExit):
                        traceback.print_exc()
                        broken.append(f"{part} at {papers:,}")
    if broken or Report.missed:
        sys.exit(f"\nTargets missed: {Report.missed}. Parts that failed: {', '.join(broken) or 'none'}.")


main()
