"""Runs `termdex serve` in a process of its own, on a free loopback port."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import httpx

from tests.commands import TERMDEX
from tests.worker.site import until


class Service:
    """`with Service("--store", folder) as service:` gives `.url`, and `.http`, a client that carries the token."""

    def __init__(self, *arguments, token="", env=None):
        self._arguments = [*TERMDEX, "serve", "--port", "0", *map(str, arguments)]
        self._env = {**os.environ, "TERMDEX_TOKEN": token, **(env or {})}
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def __enter__(self):
        # Also its working folder, so that the default store lands nowhere that matters.
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(self._arguments, stderr=log, env=self._env, cwd=self._folder.name)
        try:
            until(lambda: "Serving at" in self.log or self.process.poll() is not None)
            assert self.process.poll() is None, self.log
            self.url = re.search(r"Serving at (\S+)/ ", self.log)[1]
            self.http = httpx.Client(base_url=self.url, headers=self._headers, timeout=120, trust_env=False)
            self.http.get("/health").raise_for_status()
        except BaseException:
            self.process.kill()
            raise
        return self

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path, **parameters):
        return self.http.get(path, params=parameters).raise_for_status().json()

    def finished(self, job):
        """The job, once it has ended."""
        until(lambda: self.get(f"/jobs/{job['id']}")["finished"])
        return self.get(f"/jobs/{job['id']}")

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0, self.log
            assert "Traceback" not in self.log, self.log
        finally:
            self.process.kill()
            self._folder.cleanup()
