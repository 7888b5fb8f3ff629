"""Starting and stopping."""

import os
import pty
import signal
import socket
import subprocess

import httpx
import psutil

from tests.commands import EXAMPLES, TERMDEX, short_papers, termdex, write_lines
from tests.service.running import Service
from tests.worker.site import until


def test_files_are_indexed_first_and_ctrl_c_leaves_nothing_running(tmp_path):
    flawed = write_lines(tmp_path / "flawed.jsonl", [*short_papers(3), {"year": 2020}])
    with Service(flawed, "--store", tmp_path / "store") as service:
        assert service.get("/search")["total"] == 3
        assert "1 rejected" in service.log
        children = psutil.Process(service.process.pid).children()
        service.process.send_signal(signal.SIGINT)
        assert service.process.wait(60) == 0
        assert not any(child.is_running() for child in children)


def test_a_taken_port_is_one_line_before_any_indexing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = termdex("serve", EXAMPLES, "--port", port, "--store", tmp_path / "store")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"port {port} is in use" in done.stderr
    assert not (tmp_path / "store").exists()


def test_in_a_terminal_the_browser_opens(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    screen, terminal = pty.openpty()
    env = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen([*TERMDEX, "serve", "--port", "0"], stderr=terminal, cwd=tmp_path, env=env) as process:
        try:
            until(opened.exists)
            assert "<title>termdex" in httpx.get(opened.read_text().strip(), timeout=60, trust_env=False).text
        finally:
            process.terminate()
            os.close(terminal)
    os.close(screen)


def test_a_damaged_store_is_explained_but_not_to_the_public(tmp_path):
    (tmp_path / "store").write_text("not a store")
    with Service("--store", tmp_path / "store", "--public-search", token="secret") as service:
        told, untold = service.http.get("/search"), service.http.get("/search", headers={"Authorization": ""})
        assert told.status_code == untold.status_code == 500
        assert str(tmp_path) in told.text
        assert str(tmp_path) not in untold.text
        assert service.http.post("/tag", json=short_papers(1)).status_code == 200
