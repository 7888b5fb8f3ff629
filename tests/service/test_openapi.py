"""The description is true: whatever Schemathesis sends by it, the answer is one that it lists."""

import subprocess
import sys

from tests.service.collection import fill
from tests.service.conftest import TOKEN
from tests.service.running import Service


def test_every_answer_is_as_described(tmp_path):
    fill(tmp_path / "store", "termdex")
    with Service("--store", tmp_path / "store", "--jobs", 1, token=TOKEN) as service:
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {TOKEN}"),
            *("--phases", "examples,coverage,fuzzing", "--max-examples", "10", "--generation-deterministic"),
            # A schema cannot say that a cursor must come from a search, or that a paper needs some text.
            *("--checks", "all", "--exclude-checks", "positive_data_acceptance"),
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 14" in done.stdout, done.stdout


def test_a_token_is_described_only_where_one_is_needed(guarded, storeless):
    assert "security" in guarded.get("/openapi.json")["paths"]["/tag"]["post"]
    assert "security" not in storeless.get("/openapi.json")["paths"]["/tag"]["post"]
