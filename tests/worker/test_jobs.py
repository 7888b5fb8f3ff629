import base64
import json
import threading

import pytest
from prometheus_client import CollectorRegistry

from termdex.errors import ModelError, TermdexError, UnavailableError
from termdex.ingest.batching import BATCH_PAPERS
from termdex.ingest.summary import Summary
from termdex.paper import Paper, Reject
from termdex.store.query import Query
from termdex.store.writes import Stored
from termdex.worker import failures, job, presence, watch
from termdex.worker.job import Job
from termdex.worker.ledger import Lane
from termdex.worker.metrics import Metrics
from termdex.worker.progress import read_progress
from tests.worker.site import papers, stop, until


def new_job(site, fingerprint=None):
    return Job(site.broker.url, site.store, site.broker.index, fingerprint or site.fingerprint)


def records(count, **titles):
    return [Paper(**paper) for paper in papers(count, **titles)]


def metric(site, name, **labels):
    registry = CollectorRegistry()
    registry.register(Metrics(lambda: site.store, site.broker))
    return registry.get_sample_value(f"termdex_{name}", labels)


def keys(site, pattern="*"):
    return site.broker.call("KEYS", site.broker.prefix + pattern)


def test_a_producer_waits_for_room_and_sends_again_what_redis_forgot(site, monkeypatch):
    monkeypatch.setattr(job, "QUEUE_BATCHES", 2)
    running = new_job(site)
    producer = threading.Thread(target=lambda: (running.index(records(5 * BATCH_PAPERS)), running.wait()), daemon=True)
    producer.start()
    until(lambda: running.queued == 2 * BATCH_PAPERS)
    producer.join(0.5)
    assert metric(site, "queued_papers", kind="index") == 2 * BATCH_PAPERS

    site.broker.call("DEL", *keys(site))
    site.worker()
    producer.join()
    progress = read_progress(site.broker, running.id)
    assert progress.finished
    assert progress.summary.added == len(site.stored()) == 5 * BATCH_PAPERS
    assert metric(site, "worker_papers_total", outcome="added") == 5 * BATCH_PAPERS
    assert not keys(site, "batch:*")
    assert site.broker.call("HLEN", *keys(site, "job:*")) == 1
    assert site.broker.call("TTL", *keys(site, "job:*")) > 0


def test_a_job_that_does_not_wait_can_be_followed_and_new_papers_go_before_a_retag(site):
    site.run("index", "-", "--broker", "", records=papers(600))
    new_job(site).retag(site.store.stale(Query(), None))
    later = new_job(site)
    later.index([*records(600, p1="RAISE"), Reject("file", "line 9", "not JSON", "{")])
    assert not read_progress(site.broker, later.id).finished

    worker = site.worker()
    site.drain()
    progress = read_progress(site.broker, later.id)
    assert (progress.finished, progress.queued, progress.summary.done) == (True, 600, 601)
    assert [reject.place for reject in progress.summary.rejects] == ["line 9", "paper p1"]
    assert (metric(site, "failures"), metric(site, "workers", device="cpu")) == (1, 1)
    stop(worker)
    logged = [json.loads(line) for line in worker.log.read_text().splitlines()]
    assert [line["kind"] for line in logged if line["message"] == "batch done"] == ["index"] * 3 + ["retag"] * 3

    assert "p1  (index)  ValueError: no such token" in site.run("failures", "--discard").stdout
    assert metric(site, "failures") == 0


def test_a_stopped_worker_finishes_its_batch_and_no_password_is_queued_or_logged(site, opensearch_url):
    location = opensearch_url.replace("://", "://user:hunter2@") if "@" not in opensearch_url else opensearch_url
    site.run("index", "-", "--no-wait", "--store", location, records=papers(3, p0="PAUSE"))
    message = json.loads(site.broker.call("LINDEX", *keys(site, "celery:index:*"), 0))
    body = base64.b64decode(message["body"]).decode()
    assert (message["content-type"], json.loads(body)[0][0]) == ("application/json", "index")
    queued = [message, body, site.broker.call("HGETALL", *keys(site, "batch:*"))]

    with site.gate() as paused:
        worker = site.worker("--store", location)
        paused()
        assert [member["device"] for member in site.status()["workers"]] == ["cpu"]
        worker.terminate()
    assert worker.wait() == 0
    assert len(site.stored()) == 3
    assert not site.ledger.papers()
    assert not presence.workers(site.broker)
    assert "hunter2" not in repr(queued) + worker.log.read_text()


def test_a_worker_with_other_rules_takes_a_job_only_when_told_to(site, monkeypatch):
    monkeypatch.setattr(watch, "GRACE", 0)
    early = new_job(site)
    early.index(records(3))
    rules, fingerprint = site.rules()
    site.worker("--rules", rules)

    with pytest.raises(ModelError, match=f"{site.fingerprint}, and the workers have {fingerprint}"):
        early.wait()
    assert "same --model and --rules" in site.run("index", "-", records=papers(3), status=1).stderr
    assert "No worker has this fingerprint" in site.run("status").stdout
    assert (site.stored(), metric(site, "stranded_papers")) == ({}, 3)

    site.run("failures", "--replay")
    site.drain()
    assert site.fingerprints() == {fingerprint}


def test_a_retag_gives_way_to_a_later_one_with_another_model(site):
    site.store.want_fingerprint("later")
    with pytest.raises(TermdexError, match="another model"):
        new_job(site).retag([Stored(Paper("a", "Graph theory"), "guard")])
    assert not site.ledger.papers()


def test_no_papers_are_queued_for_an_attached_index(site, cluster):
    owned = f"{site.broker.index}-owned"
    cluster.request("PUT", f"/{owned}/_doc/1", {"title": "Graph theory", "abstract": "On graphs."}, refresh="true")
    site.run("attach", owned)
    assert "another application" in site.run("index", "-", "--index", owned, records=papers(1), status=1).stderr
    assert not site.broker.call("KEYS", f"termdex:{owned}:batch:*")


def test_a_job_ends_when_the_store_stays_away_or_too_many_papers_fail(site, monkeypatch):
    monkeypatch.setattr(watch, "PATIENCE", 0)
    monkeypatch.setattr(failures, "LIMIT", 1)
    running = new_job(site)
    running.index(records(1))
    claim = site.ledger.claim(Lane("index", site.fingerprint), f"{running.id}:0", "message")
    site.ledger.release(claim, "The index is read-only.")
    with pytest.raises(UnavailableError, match=r"read-only\. What is queued stays queued"):
        running.wait()

    site.ledger.finish(claim, 1, Summary(rejected=1), [b"{}"])
    with pytest.raises(TermdexError, match="papers have failed"):
        new_job(site).index(records(1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--device", "cuda"], "CUDA"), (["--store", "folder"], "not to a folder"), (["--check"], "no worker on this")],
)
def test_a_worker_that_cannot_work_says_so_and_ends(site, arguments, message):
    site.environment["CUDA_VISIBLE_DEVICES"] = ""
    assert message in site.run("worker", *arguments, status=1).stderr
