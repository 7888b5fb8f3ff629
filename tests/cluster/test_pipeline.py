"""`attach --pipeline`. A stock processor stands in for the plugin's."""

import json

import pytest

from termdex.errors import StoreError
from termdex.store.cluster.attach import plan_detach
from termdex.store.cluster.connection import Connection
from termdex.store.cluster.indexes import Indexes
from tests.cluster.helpers import attach, contents, fill

MARK = {"set": {"field": "termdex.tagged_with", "value": "by the pipeline"}}


@pytest.fixture
def with_plugin(proxy):
    forward = proxy.forward

    def pretending(request):
        if request.path == "/_nodes/ingest":
            return 200, b'{"nodes": {"a": {"ingest": {"processors": [{"type": "termdex"}]}}}}'
        if request.method == "PUT" and "_ingest" in request.path:
            steps = [MARK if "termdex" in step else step for step in json.loads(request.body)["processors"]]
            request = request._replace(body=json.dumps({"processors": steps}))
        return forward(request)

    proxy.forward = pretending
    return Connection(proxy.url)


@pytest.mark.parametrize("theirs", [(), ("default",), ("default", "final")])
def test_the_owners_pipelines_are_kept_and_never_run_twice(with_plugin, proxy, cluster, index_name, theirs):
    for kind in theirs:
        steps = [{"append": {"field": "ran", "value": kind}}]
        cluster.request("PUT", f"/_ingest/pipeline/{index_name}-{kind}", {"processors": steps})
    settings = {f"{kind}_pipeline": f"{index_name}-{kind}" for kind in theirs}
    cluster.request("PUT", f"/{index_name}", {"settings": settings})
    before = cluster.request("GET", f"/{index_name}/_settings")

    attach(with_plugin, index_name, {"title": ["name"]}, pipeline=True)
    attach(with_plugin, index_name, {"abstract": ["summary"]})
    sent = [json.loads(request.body) for request in proxy.requests if request.body and "_ingest" in request.path]
    options = {"title_field": ["name"], "abstract_field": ["summary"], "language_field": ["language"]}
    assert sent[-1]["processors"][-1] == {"termdex": options | {"ignore_missing": True}}
    fill(cluster, index_name, {"1": {"name": "Graphene"}})
    owners = {"name": "Graphene"} | ({"ran": list(theirs)} if theirs else {})
    assert contents(cluster, index_name)[index_name, "1"][1] == owners | {"termdex": {"tagged_with": "by the pipeline"}}

    for step in plan_detach(Indexes(cluster, index_name)):
        step.run()
    assert contents(cluster, index_name)[index_name, "1"][1] == owners
    assert cluster.request("GET", f"/{index_name}/_settings") == before
    with pytest.raises(StoreError, match="404"):
        cluster.request("GET", f"/_ingest/pipeline/termdex-{index_name}")
    cluster.request("DELETE", f"/{index_name}")
    for kind in theirs:
        cluster.request("DELETE", f"/_ingest/pipeline/{index_name}-{kind}")
