"""Runs termdex as a user does, in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

TERMDEX = [sys.executable, "-m", "termdex"]
EXAMPLES = Path(__file__).parent.parent / "examples" / "papers.jsonl"


def termdex(*arguments, **settings):
    """The finished process, with its output as text. `settings` are those of `subprocess.run`."""
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | settings
    if "input" in settings:
        del settings["stdin"]
    done = subprocess.run([*TERMDEX, *map(str, arguments)], encoding="utf-8", timeout=300, check=False, **settings)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def short_papers(count):
    return [
        {"id": f"p{number}", "title": f"Neural networks, part {number}", "language": "en"} for number in range(count)
    ]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
