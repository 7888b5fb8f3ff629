import pytest

from termdex.store import open_store
from tests.proxy import Proxy


@pytest.fixture
def own(opensearch_url, index_name):
    with open_store(opensearch_url, index_name, create=True) as store:
        yield store


@pytest.fixture
def proxy(opensearch_url):
    with Proxy(opensearch_url) as proxy:
        yield proxy


@pytest.fixture
def proxied(proxy, index_name):
    with open_store(proxy.url, index_name, create=True) as store:
        yield store
        proxy.heal()
