import contextlib
import resource
import signal
import subprocess
import time

import psutil
import pytest

from termdex import Query, open_store
from tests.commands import EXAMPLES, TERMDEX, short_papers, termdex, write_lines
from tests.proxy import Proxy


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(*where):
    with open_store(*where) as store:
        return sorted(store.scan(Query()), key=lambda paper: paper.id)


def test_a_second_run_changes_nothing(store_location):
    where = "--store", store_location[0], "--index", store_location[1]
    first = termdex("index", EXAMPLES, *where)
    assert (first.returncode, first.stdout) == (0, "")
    assert first.stderr == "40 added, 0 replaced, 0 unchanged, 0 deleted, 0 rejected.\n"
    papers = stored(*store_location)
    assert termdex("index", EXAMPLES, *where).stderr.startswith("0 added, 0 replaced, 40 unchanged")
    assert stored(*store_location) == papers


def test_a_bad_record_is_kept_and_the_others_go_in(tmp_path):
    (tmp_path / "kept.jsonl").write_text("earlier\n")
    lines = '{"title": "Good"}\nnot json\n{"title": "Gut", "language": "de"}\n'
    done = termdex("index", "-", "--rejects", "kept.jsonl", input=lines)
    assert done.returncode == 1
    assert all(part in done.stderr for part in ("line 2", "2 added", "1 rejected", "(de 1)", "kept.jsonl"))
    earlier, reject = (tmp_path / "kept.jsonl").read_text().splitlines()
    assert (earlier, "not json" in reject, len(stored())) == ("earlier", True, 2)


def test_a_mistyped_file_makes_no_store(tmp_path):
    assert termdex("index", "absent.jsonl").returncode == 1
    assert not list(tmp_path.iterdir())


def test_a_huge_abstract_and_a_text_with_no_spaces_go_in_whole(tmp_path):
    abstracts = ["It is a convolutional neural network. " * 25_000, "x" * 1_000_000]
    write_lines(tmp_path / "papers.jsonl", [{"id": str(n), "abstract": text} for n, text in enumerate(abstracts)])
    assert termdex("index", "papers.jsonl").returncode == 0
    papers = stored()
    assert [paper.abstract for paper in papers] == [text.strip() for text in abstracts]
    assert max(at.end for term in papers[0].terms for at in term.mentions) > len(abstracts[0]) - 40


@pytest.mark.parametrize(
    ("victim", "how", "status"),
    [("parent", signal.SIGINT, 130), ("parent", signal.SIGKILL, -9), ("child", signal.SIGKILL, 1)],
)
def test_running_again_completes_an_interrupted_run(tmp_path, victim, how, status):
    file = write_lines(tmp_path / "papers.jsonl", short_papers(20_000))
    with subprocess.Popen([*TERMDEX, "index", "--jobs", "2"], stdin=-1, stderr=-1, bufsize=0) as process:
        # Once this has been read, past all buffers, some batches are written. The pipe stays open, so the run goes on.
        lines = file.read_bytes().splitlines(keepends=True)
        process.stdin.writelines(lines[:6000])
        children = psutil.Process(process.pid).children()
        assert len(children) == 2
        if victim == "parent":
            process.send_signal(how)
        else:
            keep_killing(process, lines[6000:])
        said = process.stderr.read().decode()
    assert process.returncode == status
    assert "Traceback" not in said
    assert ("Stopped before the end" in said) == (status > 0)
    assert ("a tagging process was killed" in said) == (victim == "child")

    write_lines(file, short_papers(6000))
    assert termdex("index", file).returncode == 0
    assert {paper.id for paper in stored()} >= {paper["id"] for paper in short_papers(6000)}


def keep_killing(process, lines):
    """An idle child is simply replaced, so go on until one is caught at work."""
    with contextlib.suppress(BrokenPipeError):
        for start in range(0, len(lines), 500):
            process.stdin.writelines(lines[start : start + 500])
            for child in psutil.Process(process.pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    child.kill()
    process.stdin.close()


def test_a_full_disk_is_a_clear_error_and_costs_no_stored_paper(tmp_path):
    termdex("index", EXAMPLES)
    write_lines(tmp_path / "papers.jsonl", short_papers(900))
    done = termdex("index", "papers.jsonl", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("termdex: ")
    assert len(stored()) == 40
    assert termdex("index", "papers.jsonl").returncode == 0
    assert len(stored()) == 940


def test_a_second_interrupt_does_not_wait_for_a_cluster_that_is_down(opensearch_url, index_name):
    with Proxy(opensearch_url) as proxy:
        proxy.fail(503, times=1000, when="_bulk")
        command = [*TERMDEX, "index", EXAMPLES, "--store", proxy.url, "--index", index_name]
        with subprocess.Popen(command, stderr=-1) as process:
            while process.poll() is None:
                time.sleep(0.2)
                if proxy.faults_made:
                    process.send_signal(signal.SIGINT)
            assert (process.returncode, b"Traceback" in process.stderr.read()) == (-signal.SIGINT, False)
