import gzip

import pytest

from termdex.ingest.batching import BATCH_PAPERS
from termdex.store import open_store
from termdex.store.query import Query
from termdex.worker.job import QUEUE_BATCHES
from tests.commands import short_papers, termdex, write_lines
from tests.service.running import Service
from tests.worker.site import Site, lines, until

FILE = {"Content-Type": "application/octet-stream"}
RIS = "TY  - JOUR\nTI  - Neural networks for the retina\nDO  - 10.1234/ris\nER  - \n"


def upload(service, name, content):
    response = service.http.post("/uploads", params={"name": name}, content=content, headers=FILE)
    assert response.status_code == 202, response.text
    return response.json()


@pytest.fixture
def empty(store_location, tmp_path):
    (tmp_path / "temporary").mkdir()
    location, index = store_location
    with Service("--store", location, "--index", index, "--jobs", 1, env={"TMPDIR": tmp_path / "temporary"}) as service:
        yield service


def test_papers_and_files_go_in_and_each_failure_is_named(empty, store_location, tmp_path):
    response = empty.http.post("/papers", json=[*short_papers(3), {"year": 2020}])
    summary = response.json()["summary"]
    assert (response.status_code, summary["added"], empty.get("/search")["total"]) == (200, 3, 3)
    assert [(reject["place"], reject["record"]) for reject in summary["rejects"]] == [("paper 4", '{"year":2020}')]
    assert empty.http.post("/papers", json={"id": "p0", "title": "A new title"}).json()["summary"]["replaced"] == 1
    assert empty.http.post("/papers", json={"year": 2020}).status_code == 422

    job = empty.finished(upload(empty, "../../é.ris.gz", gzip.compress(RIS.encode())))
    assert (job["total"], job["done"], job["summary"]["added"]) == (1, 1, 1)
    job = empty.finished(upload(empty, "photo.png", b"\x89PNG\r\n\x1a\n\0\0"))
    assert [reject["source"] for reject in job["summary"]["rejects"]] == ["photo.png"]
    assert str(tmp_path) not in str(job)
    until(lambda: not any((tmp_path / "temporary").iterdir()))

    # The service holds no lock between jobs, and sees what others write.
    more = write_lines(tmp_path / "more.jsonl", short_papers(5)[3:])
    assert termdex("index", more, "--store", store_location[0], "--index", store_location[1]).returncode == 0
    until(lambda: empty.get("/search")["total"] == 6)


def test_stopping_in_the_middle_of_an_upload_keeps_what_was_done(tmp_path):
    with Service("--store", tmp_path / "store", "--jobs", 1) as service:
        job = upload(service, "many.jsonl", lines(short_papers(30_000)))
        until(lambda: service.get(f"/jobs/{job['id']}")["done"])
        done = service.get(f"/jobs/{job['id']}")["done"]
    with open_store(tmp_path / "store") as store:
        assert done <= store.count(Query()) < 30_000


def test_with_a_broker_the_workers_do_the_job(opensearch_url, redis_url, index_name, tmp_path):
    with Site(opensearch_url, redis_url, index_name, tmp_path) as site:
        with Service(env=site.environment) as first:
            queued = first.http.post("/papers", json=[*short_papers(3), {}])
            assert (queued.status_code, queued.json()["total"]) == (202, 4)
            assert 'termdex_queued_papers{kind="index"} 3.0' in first.http.get("/metrics").text

        # The job outlives the service that took it.
        site.worker()
        with Service(env=site.environment) as second:
            summary = second.finished(queued.json())["summary"]
            assert (summary["added"], summary["rejected"]) == (3, 1)
            assert second.finished(upload(second, "one.ris", RIS))["summary"]["added"] == 1
            assert second.get("/search")["total"] == 4


def test_the_service_stops_even_while_a_job_waits_for_room_in_the_queue(opensearch_url, redis_url, index_name):
    with Service("--store", opensearch_url, "--index", index_name, "--broker", redis_url) as service:
        upload(service, "many.jsonl", lines(short_papers(QUEUE_BATCHES * BATCH_PAPERS + 1)))
        full = f'termdex_queued_papers{{kind="index"}} {QUEUE_BATCHES * BATCH_PAPERS}'
        until(lambda: full in service.http.get("/metrics").text)
        service.process.terminate()
        assert service.process.wait(60) == 0
        assert "stopped before the job was done" in service.log
