"""Counts, pages and scans on several shards, where each is easy to get slightly wrong."""

import json
import random
from collections import Counter

import pytest

from termdex.errors import InputError
from termdex.store import open_store
from termdex.store.cluster import counting, hits
from termdex.store.cluster.elasticsearch import is_elasticsearch
from termdex.store.query import Query
from tests.cluster.helpers import put, tag


@pytest.fixture
def papers(proxy, index_name, monkeypatch):
    """The store, on four shards, and its papers."""
    monkeypatch.setenv("TERMDEX_SHARDS", "4")
    monkeypatch.setattr(hits, "_PAGE", 37)
    chance = random.Random(0)
    words = [f"word{n}" for n in range(60)]
    writes = [
        put(f"p{n}", " ".join(["common", *chance.sample(words, 4)]), authors=chance.sample(words, 3), year=2000 + n % 3)
        for n in range(400)
    ]
    with open_store(proxy.url, index_name, create=True) as store:
        store.write(writes, tag)
        store.commit()
        yield store, [write.paper for write in writes]


@pytest.mark.parametrize("samples", [{}, {"terms": 100, "authors": 100}])
def test_counts_are_exact_though_shards_or_a_sample_pick_the_values(papers, proxy, monkeypatch, samples):
    store, papers = papers
    monkeypatch.setattr(counting, "_SHARD_MARGIN", 1)
    monkeypatch.setattr(counting, "_SAMPLES", samples)
    monkeypatch.setattr(counting, "_SAMPLE_PER_VALUE", 2)
    facets = store.search(Query(text="common"), facet_size=5, order="count").facets
    authors = Counter(author for paper in papers for author in paper.authors)
    keys = Counter(term.key for paper in papers for term in paper.terms)
    assert [value.count for value in facets["authors"]] == [authors[value.key] for value in facets["authors"]]
    assert [value.count for value in facets["terms"]] == [keys[value.key] for value in facets["terms"]]
    assert len(facets["authors"]) == len(facets["terms"]) == 5
    assert facets["terms"][0].key == "common"
    assert any(b"termdex.lot" in request.body for request in proxy.requests) == bool(samples)


def test_a_scan_gives_each_paper_once_despite_ties_and_lost_replies(papers, proxy, cluster):
    store, papers = papers
    scan = store.scan(Query())
    first = next(scan)
    proxy.fail("drop-reply", times=2, when="_search")
    assert sorted(paper.id for paper in [first, *scan]) == sorted(paper.id for paper in papers)
    assert proxy.requests[-1].method == "DELETE"


def test_a_retag_goes_on_when_the_cluster_loses_its_view(papers, proxy):
    store, papers = papers
    stale = store.stale(Query(), "new.0")
    first = next(stale)
    point = json.loads(proxy.requests[-1].body)["pit"]["id"]
    hits.close_point_in_time(store._cluster, point)
    assert {item.paper.id for item in [first, *stale]} == {paper.id for paper in papers}


def test_elasticsearch_gets_its_own_requests_for_a_point_in_time(papers, proxy, opensearch_url, index_name):
    """The proxy takes only the requests in Elastic's specification, and puts them to OpenSearch."""
    forward = proxy.forward

    def as_elasticsearch(request):
        if request.path == "/":
            return 200, b'{"version": {"number": "9.0.0", "build_flavor": "default"}}'
        if "point_in_time" in request.path:
            return 400, b"{}"
        if request.path == f"/{index_name}/_pit?keep_alive=1h":
            _, reply = forward(request._replace(path=request.path.replace("_pit", "_search/point_in_time")))
            return 200, json.dumps({"id": json.loads(reply)["pit_id"]}).encode()
        if (request.method, request.path) == ("DELETE", "/_pit"):
            body = json.dumps({"pit_id": [json.loads(request.body)["id"]]})
            return forward(request._replace(path="/_search/point_in_time", body=body))
        return forward(request)

    if not is_elasticsearch(papers[0]._cluster):
        proxy.forward = as_elasticsearch
    with open_store(proxy.url, index_name) as store:
        assert sum(1 for _ in store.scan(Query())) == 400
    assert (proxy.requests[-1].method, proxy.requests[-1].path) == ("DELETE", "/_pit")


def test_a_rare_key_gets_its_examples_beside_a_common_one(papers, monkeypatch):
    store, papers = papers
    monkeypatch.setattr(counting, "_PAPERS_FOR_EXAMPLES", 2)
    examples = store.reader().examples(Query(), ["common", "word7", "absent"], 5)
    having = {key: [key in paper.title.split() for paper in found] for key, found in examples.items()}
    assert having == {"common": [True] * 5, "word7": [True] * 5, "absent": []}


def test_the_cursor_of_a_search_in_another_order_is_refused(papers):
    store, _ = papers
    with pytest.raises(InputError):
        store.search(Query(), after=store.search(Query(text="common")).next)
