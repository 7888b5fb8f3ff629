"""What is particular to writing to a cluster. The rules that both stores share are tested in tests/store."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from termdex.errors import StoreError, UnavailableError
from termdex.store import open_store
from termdex.store.base import NoStoreError
from termdex.store.query import Query
from termdex.store.writes import Written, next_revision
from tests.cluster.helpers import contents, delete, fill, put, tag


def test_new_papers_cost_one_request(proxy, proxied):
    proxy.requests.clear()
    written = proxied.write([put(f"doi:{n}", identifiers=[f"doi:{n}", f"pmid:{n}"]) for n in range(20)], tag)
    assert written == Written(added=20)
    (request,) = proxy.requests
    assert "_bulk" in request.path
    assert request.body.count(b"\n") == 40


def test_the_index_lies_behind_an_alias_and_extra_never_grows_its_mapping(own, cluster, index_name):
    before = cluster.request("GET", f"/{index_name}/_mapping")
    assert list(before) == [f"{index_name}-000001"]
    assert before[f"{index_name}-000001"]["mappings"]["_meta"] == {"termdex": {"format": 1, "wanted": ""}}
    extras = [{"a": 1}, {"a": {"b": "text"}, "": None, "x.y": [1, "two"]}]
    own.write([put(str(n), extra=extra) for n, extra in enumerate(extras)], tag)
    own.commit()
    assert [own.get(name).extra for name in "01"] == extras
    assert cluster.request("GET", f"/{index_name}/_mapping") == before


def test_a_marker_outlives_the_clusters_memory_and_is_hidden_from_other_clients(own, cluster, index_name):
    cluster.request("PUT", f"/{index_name}/_settings", {"index.gc_deletes": "0s"})
    queued = put("a")
    own.write([put("a"), put("b")], tag)
    own.write([delete("a")], tag)
    own.commit()
    assert own.write([queued], tag) == Written(outdated=1)
    assert [name for _, name in contents(cluster, index_name)] == ["b"]


def test_a_paper_that_races_with_a_deletion_of_its_identifier_is_swept_up(own):
    queued = put("doi:1", identifiers=["doi:1", "pmid:1"])
    own.write([delete("pmid:1"), delete("pmid:2")], tag)
    own.write([queued, put("doi:2", identifiers=["doi:2", "pmid:2"])], tag)
    own.commit()
    assert [paper.id for paper in own.scan(Query())] == ["doi:2"]


def test_a_paper_that_was_long_in_a_queue_is_checked_first(own):
    own.write([delete("pmid:1")], tag)
    queued = put("doi:1", identifiers=["pmid:1"], revision=next_revision() - 3600 * 10**6)
    assert own.write([queued], tag) == Written(outdated=1)


def test_many_writers_agree_on_the_latest_records(opensearch_url, index_name):
    writes = [put(f"p{n}", f"Version{version}") for version in range(6) for n in range(15)] + [delete("p0")]
    random.Random(0).shuffle(writes)

    def write(start):
        with open_store(opensearch_url, index_name, create=True) as store:
            return store.write(writes[start::6], tag)

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(write, range(6)))
    assert sum(r.added + r.replaced + r.outdated + r.deleted + r.missing for r in results) == len(writes)
    with open_store(opensearch_url, index_name) as store:
        assert {paper.id: paper.title for paper in store.scan(Query())} == {f"p{n}": "Version5" for n in range(1, 15)}


@pytest.mark.parametrize("fault", [429, 503, "items", "drop", "drop-reply"])
def test_passing_faults_are_retried_and_counted_right(proxy, proxied, fault):
    proxied.write([put("p0", "Old")], tag)
    proxy.fail(fault, times=2)
    assert proxied.write([put(f"p{n}") for n in range(9)], tag) == Written(added=8, replaced=1)
    assert proxy.faults_made == 2
    proxied.commit()
    assert proxied.count(Query(text="graphene")) == 9


def test_retries_end(proxy, index_name, monkeypatch):
    monkeypatch.setenv("TERMDEX_RETRY_SECONDS", "0.3")
    with open_store(proxy.url, index_name, create=True) as store:
        proxy.fail(429)
        with pytest.raises(UnavailableError, match="overloaded"):
            store.write([put("a")], tag)
    assert 2 <= proxy.faults_made <= 6


def test_a_request_that_is_too_large_is_split(proxy, proxied):
    forward = proxy.forward
    proxy.forward = lambda request: (413, b"") if len(request.body) > 5_000 else forward(request)
    written = proxied.write([put("big", abstract="x " * 5_000), *(put(str(n)) for n in range(30))], tag)
    assert written.added == 30
    assert "larger" in written.failed["big"]


def test_one_refused_item_leaves_the_others_in(own):
    written = own.write([put("a"), put("b", year="MMXX"), put("c" * 600), put("d", authors=["x" * 40_000])], tag)
    assert (written.added, list(written.failed)) == (3, ["b"])
    own.commit()
    assert own.get("c" * 600).id == "c" * 600


@pytest.mark.parametrize("block", ["write", "read_only_allow_delete"])
def test_a_read_only_index_is_a_clear_error_and_still_searchable(proxy, proxied, cluster, index_name, block):
    proxied.write([put("a")], tag)
    proxied.commit()
    cluster.request("PUT", f"/{index_name}/_settings", {f"index.blocks.{block}": True})
    proxy.requests.clear()
    with pytest.raises(UnavailableError, match="read-only"):
        proxied.write([put("b")], tag)
    assert len(proxy.requests) == 1
    assert proxied.search(Query()).total == 1


def test_a_deleted_index_is_not_made_again_by_a_write(own, cluster, index_name, opensearch_url):
    cluster.request("DELETE", f"/{index_name}-000001")
    with pytest.raises(StoreError):
        own.write([put("a")], tag)
    with pytest.raises(NoStoreError):
        open_store(opensearch_url, index_name)


def test_an_index_that_is_not_ours_is_left_alone(cluster, opensearch_url, index_name):
    fill(cluster, index_name, {"1": {"name": "theirs"}})
    with pytest.raises(StoreError, match="termdex attach"):
        open_store(opensearch_url, index_name, create=True)
    assert list(cluster.request("GET", f"/{index_name}*/_alias")) == [index_name]


def test_another_format_is_refused(own, cluster, opensearch_url, index_name):
    cluster.request("PUT", f"/{index_name}/_mapping", {"_meta": {"termdex": {"format": 99}}})
    with pytest.raises(StoreError, match="format 99"):
        open_store(opensearch_url, index_name)


def test_replaced_fingerprints_are_remembered(own):
    for fingerprint in ("a", "b", "c", "b"):
        own.want_fingerprint(fingerprint)
    assert (own.wanted_fingerprint(), own.retired_fingerprints()) == ("b", ["a", "c"])


def test_a_document_that_someone_else_put_in_is_named(own, cluster, index_name):
    fill(cluster, index_name, {"theirs": {"authors": "not a list"}})
    with pytest.raises(StoreError, match="'theirs'"):
        own.search(Query())
