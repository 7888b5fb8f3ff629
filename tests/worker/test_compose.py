"""docker-compose.yml, checked by Compose itself, with its commands run outside containers."""

import json
import os
import re
import subprocess
import sys

import pytest
import urllib3

from tests.servers import free_port, installed
from tests.worker.site import ROOT, papers, stop, until


@pytest.fixture(scope="module")
def services():
    compose = installed("docker-compose", "docker-compose") / "bin/docker-compose"
    command = [compose, "--env-file", os.devnull, "--profile", "gpu", "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env={}))["services"]


def test_the_containers_are_pinned_checked_unprivileged_and_private(services):
    stages = dict(re.findall(r"(?s)FROM \S+ AS (\w+)(.*?)(?=\nFROM|$)", (ROOT / "Dockerfile").read_text()))
    assert services.keys() == {"opensearch", "redis", "service", "worker", "gpu-worker", "scheduler"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", []))
        assert not any(value for name, value in service.get("environment", {}).items() if "TOKEN" in name)
        if "image" in service:
            assert re.search(r":\d+\.\d+\.\d+", service["image"])
            assert service["user"] not in ("0", "root")
            assert service["volumes"][0]["type"] == "volume"
        else:
            assert stages[service["build"]["target"]].strip().endswith("USER 10001")
    assert services["gpu-worker"]["profiles"] == ["gpu"]


def test_the_commands_and_their_health_checks_work_together(services, site):
    port = free_port()
    ours = {**site.environment, "TERMDEX_HOST": "127.0.0.1", "TERMDEX_PORT": str(port), "TERMDEX_TOKEN": "x" * 32}
    running = []
    for name in ("service", "worker", "scheduler"):
        assert {key for key, value in services[name]["environment"].items() if value} <= ours.keys()
        running.append(site.start(*services[name]["command"], module="termdex", **ours, TERMDEX_JOBS="1"))
    for name in ("service", "worker", "scheduler"):
        _, program, *arguments = (part.replace("8000", str(port)) for part in services[name]["healthcheck"]["test"])
        check = [sys.executable, *(["-m", "termdex"] if program == "termdex" else []), *arguments]
        until(lambda check=check: subprocess.run(check, env=ours, capture_output=True).returncode == 0)

    def request(method, path, **options):
        headers = {"Authorization": f"Bearer {ours['TERMDEX_TOKEN']}"}
        reply = urllib3.request(method, f"http://127.0.0.1:{port}{path}", headers=headers, timeout=60, **options)
        assert reply.status < 300, reply.data
        return reply

    request("POST", "/papers", json=papers(20))
    until(lambda: request("GET", "/search").json()["total"] == 20)
    site.drain()
    metrics = request("GET", "/metrics").data.decode()
    assert 'termdex_worker_papers_total{outcome="added"} 20.0' in metrics
    assert "termdex_stale_papers 0.0" in metrics
    for process in running:
        stop(process)
