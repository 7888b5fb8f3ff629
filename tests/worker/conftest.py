import pytest

from tests.worker.site import Site


@pytest.fixture
def site(opensearch_url, redis_url, index_name, tmp_path):
    with Site(opensearch_url, redis_url, index_name, tmp_path) as site:
        yield site
