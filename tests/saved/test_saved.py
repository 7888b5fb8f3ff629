"""What a release stored must open in every later one. The archive is never made again; a new format adds another.

It holds five of the made-up example papers and one deletion, as an embedded store and as a dump of a cluster's index,
a CRF trained on made-up papers, and a small BiLSTM with random weights.
"""

import json
import tarfile
from pathlib import Path

import pytest

from termdex import Paper, Query, Tagger, open_store
from termdex.store.writes import Write
from tests.commands import json_lines, termdex


@pytest.fixture
def saved(tmp_path):
    with tarfile.open(Path(__file__).parent / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.fixture(params=["embedded", "cluster"])
def saved_store(request, saved):
    if request.param == "embedded":
        return str(saved / "store"), "termdex"
    cluster, name = request.getfixturevalue("cluster"), request.getfixturevalue("index_name")
    dump = json.loads((saved / "index.json").read_text())
    cluster.request("PUT", f"/{name}-000001", dump["index"] | {"aliases": {name: dump["index"]["aliases"]["saved"]}})
    for paper_id, document in dump["documents"].items():
        cluster.request("PUT", f"/{name}/_doc/{paper_id.replace('/', '%2F')}", document, refresh="true")
    return request.getfixturevalue("opensearch_url"), name


def test_a_saved_store_opens_whole(saved, saved_store):
    location, index = saved_store
    papers = {paper["id"]: paper for paper in json_lines((saved / "papers.jsonl").read_text(encoding="utf-8"))}
    exported = json_lines(termdex("export", "--store", location, "--index", index).stdout)
    assert {paper["id"]: paper for paper in exported} == papers
    with open_store(location, index) as store:
        for paper in papers.values():
            query = Query(text=paper["title"], terms=(paper["terms"][0]["key"],))
            assert paper["id"] in [hit.id for hit in store.search(query).hits]
        late = Write("gone", 1, Paper("gone", "A deleted paper"))
        assert store.write([late], tag=print).outdated == 1


@pytest.mark.parametrize("model", ["crf", "bilstm"])
def test_a_saved_model_finds_the_same_mentions(saved, model):
    expected = json.loads((saved / "mentions.json").read_text())
    [terms] = Tagger(saved / model).find_terms([("", expected["text"])], ["en"])
    assert sorted([at.start, at.end] for term in terms for at in term.mentions) == expected[model] != []
