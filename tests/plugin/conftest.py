"""One node with the plugin, and one service behind it, for all of the processor's tests."""

import json
import uuid
from importlib.resources import files

import httpx
import pytest

from tests.plugin.site import bulk, with_plugin
from tests.proxy import Proxy
from tests.service.running import Service

TOKEN = "a-token-for-the-tests-only"
THREADS = 3


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """A real service, with rules that make sure of some terms whatever the model finds."""
    rules = tmp_path_factory.mktemp("rules") / "rules.csv"
    rules.write_text("always,convolutional neural network\nalways,diabetic retinopathy\n")
    with Service("--jobs", 1, "--rules", rules, token=TOKEN) as service:
        service.rules = rules
        yield service


@pytest.fixture(scope="module")
def link(service):
    """Stands between the node and the service."""

    class Link(Proxy):
        def forward(self, request):
            headers = {name: request.headers.get(name, "") for name in ("content-type", "authorization")}
            reply = httpx.request(
                request.method, self.target + request.path, content=request.body, headers=headers, timeout=120
            )
            return reply.status_code, reply.content

    with Link(service.url) as link:
        yield link


@pytest.fixture(scope="module")
def node(link):
    settings = {"termdex.service.timeout": "8s", "termdex.service.retries": 2, "thread_pool.termdex.size": THREADS}
    server = with_plugin(link.url, settings=settings)
    server.add_secret("termdex.service.token", TOKEN)
    with server:
        yield server


class Index:
    """A new index, whose default pipeline is the processor with the given options."""

    def __init__(self, url, options, mapped):
        self.url, self.name = url, uuid.uuid4().hex
        self.call("PUT", f"/_ingest/pipeline/{self.name}", {"processors": [{"termdex": options}]})
        template = json.loads((files("termdex.mappings") / "component-template.json").read_text())["template"]
        settings = {"default_pipeline": self.name, "number_of_replicas": 0}
        self.call("PUT", f"/{self.name}", {"settings": settings, **(template if mapped else {})})

    def call(self, method, path, body=None):
        return httpx.request(method, self.url + path, json=body, timeout=120).raise_for_status().json()

    def write(self, *documents):
        """For each document, what was stored or else the error."""
        outcomes = bulk(self.url, self.name, documents, refresh="true")
        return [
            outcome.get("error") or source for outcome, source in zip(outcomes, self.read(len(documents)), strict=True)
        ]

    def read(self, count):
        found = self.call("POST", f"/{self.name}/_mget", {"ids": list(range(count))})
        return [document.get("_source") for document in found["docs"]]

    def facet(self, field):
        found = self.call("POST", f"/{self.name}/_search", {"aggs": {"terms": {"terms": {"field": field}}}})
        return {bucket["key"]: bucket["doc_count"] for bucket in found["aggregations"]["terms"]["buckets"]}


@pytest.fixture
def index(node, link):
    link.heal()
    link.requests.clear()
    return lambda options={}, mapped=True: Index(node.url, options, mapped)
