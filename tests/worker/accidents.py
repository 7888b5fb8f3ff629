"""Accidents in the middle of a job, at any size. The tests run them small, and a benchmark runs them large.

Each strikes while a process holds a batch that it has not written, with more batches queued behind it.
"""

import os
import signal
import time
from contextlib import contextmanager

from termdex.ingest.batching import BATCH_PAPERS
from termdex.worker.failures import Failures
from tests.proxy import Proxy
from tests.worker.site import lines, until


def index_through_accidents(site, opensearch, redis, records, worker_options=(), spell=20):
    """One job, fed a share at a time. Returns the seconds from each accident's end until its share was stored."""
    records = [dict(record) for record in records]
    share = len(records) // 6 // BATCH_PAPERS * BATCH_PAPERS
    shares = iter(records[start : start + share] for start in range(0, 5 * share, share))
    proxy = site.enter_context(Proxy(opensearch.url))
    worker = site.worker(*worker_options, jobs=2)
    producer = site.start("index", "-", "--from", "jsonl")
    seconds = {}

    def feed(records):
        producer.stdin.write(lines(records))
        producer.stdin.flush()

    @contextmanager
    def accident():
        """Yields the process that holds the batch, which goes on as soon as the block ends."""
        records = next(shares)
        records[0]["title"] = "PAUSE"
        with site.gate() as paused:
            feed(records)
            yield paused()

    def recovered(name):
        started = time.monotonic()
        site.drain()
        seconds[name] = time.monotonic() - started

    with accident() as child:
        os.kill(child, signal.SIGKILL)
    recovered("kill -9 of a child")

    with accident():
        redis.kill()
    time.sleep(spell)
    redis.start()
    recovered("restart of Redis")

    with accident():
        opensearch.kill()
    opensearch.start()
    recovered("restart of OpenSearch")

    with accident():
        worker.kill()
    site.worker(*worker_options, "--store", proxy.url, jobs=2)
    recovered("kill -9 of the whole worker")

    with accident():
        proxy.fail(429)
    until(lambda: proxy.faults_made)
    time.sleep(spell)
    proxy.fail("items", times=3)
    recovered("spell of 429s")

    # Celery's workers have been known to stay idle for good after this.
    redis.restart()

    rest = records[5 * share :]
    poison = {title: rest[place]["id"] for place, title in ((3, "CRASH"), (7, "RAISE"), (-3, "HANG"))}
    for record in rest:
        record["title"] = next((title for title in poison if poison[title] == record["id"]), record["title"])
    feed(rest)
    producer.stdin.close()
    started = time.monotonic()
    assert producer.wait(600) == 1, producer.log.read_text()
    seconds["poison"] = time.monotonic() - started

    stored = site.stored()
    assert stored.keys() == {record["id"] for record in records} - set(poison.values())
    assert {paper.tagged_with for paper in stored.values()} == {site.fingerprint}
    assert sorted(failure.id for _, failure in Failures(site.broker).newest_first()) == sorted(poison.values())
    totals = site.ledger.totals()
    assert (sum(totals.values()), totals["rejected"]) == (len(records), len(poison))
    assert not site.ledger.papers()
    return seconds


def retag_through_edits(site, records):
    """Edit and delete papers that a re-tag has read but not written. The first stored record must be a PAUSE."""
    rules, fingerprint = site.rules()
    site.worker("--rules", rules, jobs=2)
    edited = [{**record, "abstract": "A new abstract on graph theory."} for record in records[1::10]]
    deleted = [record["id"] for record in records[2::10]]

    with site.gate() as paused:
        retag = site.start("retag", "--rules", rules, "--all")
        paused()
        site.run("index", "-", "--rules", rules, records=edited)
        site.run("delete", *deleted)
        assert site.run("search", "--json").stdout
    assert retag.wait(600) == 0, retag.log.read_text()

    stored = site.stored()
    assert stored.keys() == {record["id"] for record in records} - set(deleted)
    assert {paper.tagged_with for paper in stored.values()} == {fingerprint}
    for record in edited:
        paper = stored[record["id"]]
        assert paper.abstract == record["abstract"]
        for term in paper.terms:
            texts = {getattr(paper, mention.field)[mention.start : mention.end] for mention in term.mentions}
            assert term.label in texts
    return site.ledger.totals()["outdated"]
