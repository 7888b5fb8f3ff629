"""An index that another application owns, from attach to detach."""

import json

import pytest

from termdex.errors import InputError, StoreError
from termdex.store import open_store
from termdex.store.cluster.attach import plan_attach
from termdex.store.cluster.indexes import Indexes
from termdex.store.query import Query
from tests.cluster.helpers import attach, contents, fill, put, retag, tag
from tests.commands import termdex

FIELDS = {"title": ["dc.title"], "abstract": ["notes.text"], "year": "issued", "authors": "people.name"}
MAPPING = {
    "_meta": {"owner": "the repository"},
    "_routing": {"required": True},
    "dynamic": "strict",
    "properties": {
        "dc": {"properties": {"title": {"type": "text"}}},
        "notes": {"type": "nested", "properties": {"text": {"type": "text", "analyzer": "english"}}},
        "people": {"properties": {"name": {"type": "text", "fields": {"raw": {"type": "keyword"}}}}},
        "issued": {"type": "date"},
        "language": {"type": "keyword"},
        "private": {"type": "object", "enabled": False},
    },
}
DOCUMENTS = {
    "1": {
        "dc": {"title": "🧪 Graphene <i>oxide</i> {{x}}"},
        "notes": [{"text": "Thin membranes."}, {"text": "They filter water."}],
        "issued": "2021-12-31",
        "people": [{"name": "Author A"}, {"name": "Author B"}],
        "private": {"price": 1.5, "big": 2**63, "none": None, "empty": []},
    },
    "2": {"dc.title": ["Graphene", "Graphène"], "language": "fr", "issued": "2022-01-01"},
    "3": {"people": {"name": "Author A"}},
}


@pytest.fixture
def alias(cluster, index_name):
    """An alias over two routed indexes that use the same ids."""
    for index in (f"{index_name}-a", f"{index_name}-b"):
        body = {"mappings": MAPPING, "settings": {"number_of_shards": 2}, "aliases": {index_name: {}}}
        cluster.request("PUT", f"/{index}", body)
        fill(cluster, index, DOCUMENTS, routing=lambda name: f"shelf-{name}")
    return index_name


@pytest.fixture
def attached(cluster, opensearch_url, alias):
    attach(cluster, alias, FIELDS)
    with open_store(opensearch_url, alias) as store:
        assert retag(store).replaced == 6
        yield store


def test_the_commands_leave_the_owners_documents_and_settings_as_they_were(cluster, opensearch_url, alias):
    def run(*arguments):
        done = termdex(*arguments, "--store", opensearch_url)
        assert done.returncode == 0, done.stderr
        return done.stdout

    documents, definitions = contents(cluster, alias), cluster.request("GET", f"/{alias}")
    options = ["--title-field", "dc.title", "--abstract-field", "notes.text"]
    assert "Read the abstract from notes.text" in run("attach", alias, *options, "--dry-run")
    assert cluster.request("GET", f"/{alias}") == definitions

    run("attach", alias, *options)
    run("retag", "--index", alias, "--jobs", 1)
    tagged = contents(cluster, alias)
    assert all(source.pop("termdex")["tagged_with"] for _, source in tagged.values())
    assert tagged == documents
    assert json.loads(run("search", "membrane", "--index", alias, "--json"))["total"] == 2

    assert "from 3 documents" in run("detach", alias, "--dry-run")
    assert "cannot shrink" in run("detach", alias)
    assert contents(cluster, alias) == documents
    after = cluster.request("GET", f"/{alias}")
    assert all(definition["mappings"]["properties"].pop("termdex") for definition in after.values())
    assert after == definitions


def test_search_reads_the_owners_fields(attached):
    results = attached.search(Query(text='"filtering water"', terms=("graphene",), year_to=2021, authors=("Author B",)))
    paper = results.hits[0]
    assert (results.total, paper.id, paper.year, paper.extra) == (2, "1", 2021, {})
    assert (paper.title, paper.abstract) == (DOCUMENTS["1"]["dc"]["title"], "Thin membranes.\n\nThey filter water.")
    facets = attached.search(Query(), order="count").facets
    facets = {name: [(value.key, value.count) for value in values] for name, values in facets.items()}
    assert facets["year"] == [(2021, 2), (2022, 2)]
    assert facets["authors"] == [("Author A", 4), ("Author B", 2)]
    assert facets["language"] == [("en", 4), ("fr", 2)]
    assert (facets["terms"][0], facets["venue"]) == (("graphene", 4), [])
    assert attached.suggest("graph")[0].key == attached.term("Graphene").key == "graphene"
    assert attached.get("2").title == "Graphene\n\nGraphène"
    with pytest.raises(InputError, match="--venue-field"):
        attached.search(Query(venues=("Nature",)))
    with pytest.raises(StoreError, match="another application"):
        attached.write([put("4")], tag)


@pytest.mark.parametrize("query", [Query(), Query(text="graphene OR membranes")])
def test_pages_hold_each_hit_once_though_shards_tie(attached, query):
    pages = [attached.search(query, size=1, facets=())]
    while pages[-1].next:
        pages.append(attached.search(query, size=1, facets=(), after=pages[-1].next))
    assert sorted(hit.id for page in pages for hit in page.hits) == sorted(paper.id for paper in attached.scan(query))


def test_an_edit_is_noticed_and_never_overwritten(attached, cluster, alias):
    def edit(name, change):
        cluster.request("POST", f"/{alias}-a/_update/{name}", {"doc": change}, routing=f"shelf-{name}", refresh="true")

    edit("1", {"private": {"price": 2}})
    assert attached.count(Query(), "test.0") == 0
    edit("1", {"dc": {"title": "Perovskite"}})
    edit("2", {"language": "nl"})
    assert attached.search(Query(text="perovskite")).hits[0].terms == []
    stale = list(attached.stale(Query(), "test.0"))
    assert sorted(item.paper.id for item in stale) == ["1", "2"]
    edit("1", {"dc": {"title": "Zeolite"}})
    tag([item.paper for item in stale])
    written = attached.update_terms(stale)
    assert (written.replaced, written.outdated) == (1, 1)
    assert retag(attached).replaced == 1
    assert [term.key for term in attached.search(Query(text="zeolite")).hits[0].terms] == ["zeolite"]


def test_a_new_index_in_the_alias_needs_only_a_bare_attach(attached, cluster, alias):
    cluster.request("PUT", f"/{alias}-c", {"mappings": MAPPING, "aliases": {alias: {}}})
    fill(cluster, f"{alias}-c", DOCUMENTS, routing=str)
    with pytest.raises(StoreError, match="termdex attach"):
        retag(attached)
    attach(cluster, alias)
    assert retag(attached).replaced == 3


def test_a_filtered_alias_keeps_other_documents_out(cluster, opensearch_url, index_name):
    fill(
        cluster, f"{index_name}-all", {"1": {"title": "Public", "open": True}, "2": {"title": "Secret", "open": False}}
    )
    cluster.request("PUT", f"/{index_name}-all/_alias/{index_name}", {"filter": {"term": {"open": True}}})
    attach(cluster, index_name)
    with open_store(opensearch_url, index_name) as store:
        assert retag(store).replaced == 1
        assert [paper.title for paper in store.scan(Query())] == ["Public"]
        assert store.get("2") is None


def test_an_object_that_the_processor_left_under_dynamic_mapping_is_taken_over(cluster, opensearch_url, index_name):
    untagged = {"title": "Graphene", "year": "2021", "termdex": {"tagged_with": "untagged"}}
    fill(cluster, index_name, {"1": untagged, "2": {"title": "Graphene oxide", "termdex": {"keys": ["old"]}}})
    assert "termdex.keys.keyword" in plan_attach(Indexes(cluster, index_name), {})[-1].description
    attach(cluster, index_name)
    with open_store(opensearch_url, index_name) as store:
        assert retag(store).replaced == 2
        facets = store.search(Query(), order="count").facets
        assert [(value.key, value.count) for value in facets["terms"]] == [("graphene", 2), ("oxide", 1)]
        assert [value.key for value in facets["year"]] == [2021]


def test_the_owners_pipelines_do_not_run_again(cluster, opensearch_url, index_name):
    cluster.request(
        "PUT", f"/_ingest/pipeline/{index_name}", {"processors": [{"append": {"field": "runs", "value": 1}}]}
    )
    cluster.request(
        "PUT", f"/{index_name}", {"settings": {"default_pipeline": index_name, "final_pipeline": index_name}}
    )
    try:
        fill(cluster, index_name, {"1": {"title": "Graphene"}})
        before = contents(cluster, index_name)
        attach(cluster, index_name)
        with open_store(opensearch_url, index_name) as store:
            assert retag(store).replaced == 1
        assert termdex("detach", index_name, "--store", opensearch_url).returncode == 0
        assert contents(cluster, index_name) == before
    finally:
        cluster.request("DELETE", f"/{index_name}")
        cluster.request("DELETE", f"/_ingest/pipeline/{index_name}")


def test_half_a_surrogate_pair_does_not_stop_a_retag(cluster, opensearch_url, index_name):
    cluster.request("POST", f"/{index_name}/_bulk", b'{"index": {"_id": "1"}}\n{"title": "\\ud83e Graphene"}\n')
    attach(cluster, index_name)
    with open_store(opensearch_url, index_name) as store:
        assert retag(store).replaced == 1
        assert store.get("1").terms[1].mentions[0].start == 2
