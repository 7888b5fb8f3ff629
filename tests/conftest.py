"""Fixtures that all tests share: real servers, and a fresh store of each kind."""

import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

from termdex.store import open_store
from tests.servers import OpenSearch, Valkey

settings.register_profile(
    "termdex", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("termdex")


@pytest.fixture(scope="session")
def opensearch_url():
    """The cluster named in TERMDEX_TEST_CLUSTER, else a private one."""
    if url := os.environ.get("TERMDEX_TEST_CLUSTER"):
        yield url
    else:
        with OpenSearch() as server:
            yield server.url


@pytest.fixture(scope="session")
def redis_url():
    with Valkey() as server:
        yield server.url


@pytest.fixture(scope="session")
def cluster(opensearch_url):
    """`cluster.request(method, path, body, **parameters)` sends one request and gives the decoded reply."""
    from termdex.store.cluster.connection import Connection

    return Connection(opensearch_url)


@pytest.fixture
def index_name(cluster):
    """A name that no index has. Indexes whose names start with it are deleted afterwards."""
    name = f"termdex-test-{uuid.uuid4().hex[:12]}"
    yield name
    for index in cluster.request("GET", f"/{name}*/_alias"):
        cluster.request("DELETE", f"/{index}")


@pytest.fixture(params=["embedded", "cluster"])
def store_location(request, tmp_path):
    """`(location, index)` of a store that does not exist yet."""
    if request.param == "embedded":
        return str(tmp_path / "store"), "termdex"
    return request.getfixturevalue("opensearch_url"), request.getfixturevalue("index_name")


@pytest.fixture
def store(store_location):
    with open_store(*store_location, create=True) as store:
        yield store
