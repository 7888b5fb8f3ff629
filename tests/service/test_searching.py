import csv
import io

import pytest

from termdex.ingest.readers import read
from tests.commands import json_lines
from tests.service.collection import HOSTILE, PAPERS


def ids(papers):
    return {paper["id"] for paper in papers}


@pytest.mark.parametrize(
    ("parameters", "total"),
    [
        ({}, 15),
        ({"q": '"accretion disk"'}, 12),
        ({"term": ["Black-Holes", "quasar"]}, 6),
        ({"any_term": ["quasar", "macula"]}, 8),
        ({"not_term": "black hole"}, 3),
        ({"year_from": 2020, "year_to": 2021}, 4),
        ({"category": ["medicine", HOSTILE]}, 3),
        ({"author": "Author B", "venue": "Journal A", "language": "en"}, 1),
    ],
)
def test_each_filter_selects_papers(service, parameters, total):
    assert service.get("/search", **parameters)["total"] == total


def test_facets_can_be_chosen_or_left_out(service):
    facets = service.get("/search", facet="terms", facet_size=1, order="count", term="macula", size=0)["facets"]
    assert [(name, values[0]["count"]) for name, values in facets.items()] == [("terms", 2)]
    assert service.get("/search", facet_size=0)["facets"] == {}


def test_cursors_reach_every_paper_once(service):
    first = service.get("/search")
    second = service.get("/search", after=first["next"])
    assert sorted(hit["id"] for hit in first["hits"] + second["hits"]) == sorted(paper.id for paper in PAPERS)


def test_terms_are_listed_described_and_completed(service):
    assert {entry["key"] for entry in service.get("/terms", category="medicine", min_papers=2)} == {
        "diabetic retinopathy",
        "macula",
    }
    assert service.get("/term", term="Convolutional Neural Networks")["abbreviations"] == ["CNN"]
    assert service.get("/suggest", prefix="retin")[0]["key"] == "diabetic retinopathy"


def test_a_paper_is_found_by_any_spelling_of_its_identifier(service):
    assert service.get("/paper", id="https://doi.org/10.1234/RETINA")["title"] == "Reading the retina"
    assert ids(service.get("/similar", id="screening")) == {"doi:10.1234/retina"}


@pytest.mark.parametrize(
    ("address", "status", "word"),
    [
        ("/search?size=1001", 422, "size"),
        ("/search?year_from=soon", 422, "year_from"),
        ("/search?facet=colour", 422, "facet"),
        ("/search?after=nonsense", 422, "cursor"),
        ("/paper?id=none", 404, "none"),
        ("/term?term=unheard", 404, "unheard"),
        ("/jobs/none", 404, "job"),
    ],
)
def test_a_bad_request_is_told_why(service, address, status, word):
    response = service.http.get(address)
    assert response.status_code == status
    assert word in response.json()["detail"]


def test_csv_holds_every_match_and_no_formula(service):
    rows = list(csv.DictReader(io.StringIO(service.http.get("/export?format=csv").content.decode("utf-8-sig"))))
    assert len(rows) == len(PAPERS)
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "@"))]
    retina = next(row for row in rows if row["doi"] == "10.1234/retina")
    assert (retina["authors"], retina["year"]) == ("Author B; Author C", "2021")
    assert retina["terms"].startswith("convolutional neural network; ")


def test_ris_reads_back_as_the_same_papers(service, tmp_path):
    path = tmp_path / "papers.ris"
    path.write_bytes(service.http.get("/export?format=ris").content)
    papers = {paper.title: paper for paper in read(path)}
    assert sorted(papers) == sorted(paper.title for paper in PAPERS)
    retina = papers["Reading the retina"]
    assert (retina.id, retina.year, retina.authors) == ("doi:10.1234/retina", 2021, ["Author B", "Author C"])


def test_json_lines_hold_the_matches(service):
    exported = json_lines(service.http.get("/export?format=jsonl&term=macula").text)
    assert ids(exported) == {"doi:10.1234/retina", "screening"}


def test_with_no_store_the_collection_is_empty(storeless):
    assert storeless.get("/search")["total"] == storeless.get("/status")["papers"] == 0
    assert storeless.get("/terms") == storeless.get("/suggest", prefix="a") == []


def test_metrics_count_papers_and_requests_by_route(service):
    service.http.get("/jobs/one-of-many")
    metrics = service.http.get("/metrics").text
    assert "termdex_papers 15.0" in metrics
    assert 'termdex_http_request_seconds_count{route="/jobs/{job_id}",status="404"}' in metrics
