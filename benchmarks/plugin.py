"""`_bulk` through the ingest processor against `termdex index`, into one private OpenSearch."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import httpx

from benchmarks.harness import STEADY_PAPERS, TERMDEX, Report, run, scratch_index
from tests.plugin.site import with_plugin
from tests.service.running import Service

BULK = 500
ROUNDS = 2


def measure(data: Path, papers: int, scratch: Path, cluster: str | None) -> None:
    """It starts a server of its own, since the plugin has to be installed. The first round warms that server up."""
    report = Report(f"ingest processor, {papers:,} papers")
    lines = [b'{"index":{}}\n%b\n' % line for line in data.read_bytes().splitlines()]
    bodies = [b"".join(lines[start : start + BULK]) for start in range(0, papers, BULK)]
    with Service() as service, with_plugin(service.url) as server:
        for _ in range(ROUNDS):
            with scratch_index(server.url) as index:
                command = run([*TERMDEX, "index", data, "--store", server.url, "--index", index]).seconds
            loads = {clients: _load(server.url, bodies, papers, clients) for clients in (1, 4)}
    report.add("The command `index`", papers / command, "papers/s")
    for clients, seconds in loads.items():
        report.add(f"`_bulk` of {BULK}, {clients} at a time", papers / seconds, "papers/s")
        report.add("Against the command", command / seconds, "x", at_least=0.7 if papers >= STEADY_PAPERS else None)


def _load(url: str, bodies: list[bytes], papers: int, clients: int) -> float:
    """The seconds until every paper is searchable with its terms."""
    shipped = files("termdex.mappings")
    template = json.loads((shipped / "component-template.json").read_text())["template"]
    headers = {"Content-Type": "application/json"}
    with scratch_index(url) as index, httpx.Client(base_url=url, headers=headers, timeout=600) as http:
        http.put("/_ingest/pipeline/termdex", content=(shipped / "pipeline.json").read_bytes()).raise_for_status()
        http.put(f"/{index}", json=template | {"settings": {"default_pipeline": "termdex"}}).raise_for_status()
        started = time.perf_counter()
        with ThreadPoolExecutor(clients) as threads:
            list(threads.map(lambda body: http.post(f"/{index}/_bulk", content=body).raise_for_status(), bodies))
        http.post(f"/{index}/_refresh")
        seconds = time.perf_counter() - started
        tagged = http.get(f"/{index}/_count", params={"q": "_exists_:termdex.language"}).json()["count"]
    if tagged != papers:
        raise RuntimeError(f"the processor tagged {tagged} of {papers} papers")
    return seconds
