import msgspec
import pytest

from termdex.paper import Paper
from termdex.store import open_store
from termdex.store.query import Query
from termdex.store.writes import Write
from termdex.tagging.tagger import Tagger
from termdex.worker.failures import Failures
from termdex.worker.ledger import Lane
from termdex.worker.runner import SAVING_TRIES, Runner
from tests.proxy import Proxy


def write(revision, title=None, paper_id="a"):
    return Write(paper_id, revision, Paper(paper_id, title, language="en") if title else None)


def deliver(site, batch, items, kind="index", store=None):
    lane = Lane(kind, site.fingerprint)
    site.ledger.add(lane, f"job:{batch}", msgspec.json.encode(items), len(items))
    Runner(site.ledger, store or site.store, Tagger(), 600).run(lane, f"job:{batch}", "message")


@pytest.mark.parametrize(("later", "titles"), [(write(2, "New"), ["New"]), (write(2), [])])
def test_an_old_batch_undoes_no_edit_and_no_deletion(site, later, titles):
    for batch, item in enumerate([write(1, "Old"), later, write(1, "Old")]):
        deliver(site, batch, [item])
    assert [paper.title for paper in site.stored().values()] == titles
    assert site.ledger.totals()["outdated"] == 1


def test_no_outage_makes_a_paper_count_as_poison(site, opensearch_url, monkeypatch):
    monkeypatch.setenv("TERMDEX_RETRY_SECONDS", "0")
    monkeypatch.setattr("termdex.worker.runner.REST_SECONDS", 0)
    items = [write(1, "Graph theory", "a"), write(1, "Number theory", "b")]
    lane = Lane("index", site.fingerprint)
    site.ledger.add(lane, "job:0", msgspec.json.encode(items), 2)
    assert site.ledger.claim(lane, "job:0", "message"), "as if a worker had died on it"

    with Proxy(opensearch_url) as proxy, open_store(proxy.url, site.broker.index) as store:
        for fault in [429, 503, 403, "drop"] * SAVING_TRIES:
            proxy.fail(fault)
            deliver(site, 0, items, store=store)
            assert site.ledger.papers() == {lane: 2}
        assert proxy.url in site.ledger.trouble()
        proxy.heal()
        deliver(site, 0, items, store=store)
    assert site.stored().keys() == {"a", "b"}
    assert (Failures(site.broker).count(), site.ledger.trouble()) == (0, "")


def test_an_old_worker_drops_its_retag_once_the_index_wants_another_model(site):
    site.store.write([Write("a", 1, Paper("a", "Graph theory", tagged_with="new"))], lambda papers: None)
    site.store.commit()
    site.store.want_fingerprint("new")
    deliver(site, 0, list(site.store.stale(Query(), None)), "retag")
    assert site.fingerprints() == {"new"}
    assert not site.ledger.papers()
