import json

from tests.servers import OpenSearch, Valkey
from tests.worker.accidents import index_through_accidents, retag_through_edits
from tests.worker.site import Site, papers


def test_a_job_outlasts_every_accident_and_its_failures_can_be_replayed(tmp_path):
    with (
        OpenSearch(heap="512m") as opensearch,
        Valkey() as redis,
        Site(opensearch.url, redis.url, "a", tmp_path) as site,
    ):
        index_through_accidents(site, opensearch, redis, papers(3000), ["--time-limit", 3], spell=1)

        causes = {failure["id"]: failure["cause"] for failure in site.status()["failures"]["latest"]}
        assert causes == {
            "p2503": "it crashed or took over 3 s, in 3 tries",
            "p2507": "ValueError: no such token",
            "p2997": "it crashed or took over 3 s, in 3 tries",
        }
        assert all(json.loads(line) for log in tmp_path.glob("*-worker.log") for line in log.read_text().splitlines())
        listed = map(json.loads, site.run("failures", "--json").stdout.splitlines())
        assert {failure["item"]["paper"]["title"] for failure in listed} == {"CRASH", "RAISE", "HANG"}

        (tmp_path / "cured").touch()
        site.run("index", "-", records=[{"id": "p2503", "title": "A newer version"}])
        site.run("failures", "--replay")
        stored = site.stored()
        assert (len(stored), stored["p2503"].title, stored["p2997"].title) == (3000, "A newer version", "HANG")
        assert site.status()["failures"]["count"] == 0


def test_a_retag_overwrites_no_edit_and_brings_back_no_deleted_paper(site):
    records = papers(200, p0="PAUSE")
    site.run("index", "-", "--broker", "", records=records)
    assert retag_through_edits(site, records) == 40
