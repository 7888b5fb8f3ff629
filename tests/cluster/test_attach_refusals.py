"""What cannot be done safely is refused with the reason, and nothing is changed."""

import pytest

from termdex.errors import StoreError
from termdex.store import open_store
from termdex.store.cluster.attach import plan_attach, plan_detach
from termdex.store.cluster.indexes import Indexes
from tests.cluster.helpers import attach, fill, retag

PAPER = {"title": "Graphene"}
TITLE = {"title": {"type": "text"}}


@pytest.mark.parametrize(
    ("mapping", "document", "given", "reason"),
    [
        ({"_source": {"enabled": False}}, PAPER, {}, "_source is off"),
        ({"_source": {"excludes": ["body"]}}, PAPER, {}, "leaves fields out"),
        ({"_source": {"includes": ["title"]}}, PAPER, {}, "leaves fields out"),
        ({}, {**PAPER, "termdex": "theirs"}, {}, "clashes"),
        ({}, {**PAPER, "termdex": {"theirs": 1}}, {}, "clashes"),
        ({}, {**PAPER, "termdex": {"keys": 1}}, {}, "clashes"),
        ({"dynamic": False, "properties": TITLE}, {**PAPER, "termdex": 1}, {}, "did not write"),
        ({}, {"name": "Graphene"}, {}, "--title-field"),
        ({}, PAPER, {"abstract": ["abstrct"]}, "no field 'abstrct'"),
        ({}, {"title": {"en": "Graphene"}}, {"title": ["title"]}, "is an object"),
    ],
)
def test_refusals(cluster, index_name, mapping, document, given, reason):
    cluster.request("PUT", f"/{index_name}", {"mappings": mapping})
    fill(cluster, index_name, {"1": document})
    before = cluster.request("GET", f"/{index_name}")
    with pytest.raises(StoreError, match=reason):
        attach(cluster, index_name, given)
    assert cluster.request("GET", f"/{index_name}") == before


@pytest.mark.parametrize("version", [lambda name: 1_700_000_000, lambda name: 0, lambda name: int(name)])
def test_external_versions_are_refused(cluster, index_name, version):
    fill(cluster, index_name, dict.fromkeys("123", PAPER), version=version, version_type=lambda name: "external")
    with pytest.raises(StoreError, match="external versioning"):
        attach(cluster, index_name)
    assert plan_attach(Indexes(cluster, index_name), {}, ignore_versions=True)


def test_an_external_version_that_turns_up_later_is_not_disturbed(cluster, opensearch_url, index_name):
    for _ in range(3):
        fill(cluster, index_name, {"1": PAPER})
    attach(cluster, index_name)
    fill(cluster, index_name, {"2": PAPER}, version=lambda name: 500, version_type=lambda name: "external")
    with open_store(opensearch_url, index_name) as store:
        written = retag(store)
    assert written.replaced == 1
    assert "external versioning" in written.failed["2"]
    assert cluster.request("GET", f"/{index_name}/_doc/2")["_version"] == 500


def test_a_pipeline_needs_the_plugin(cluster, index_name):
    fill(cluster, index_name, {"1": PAPER})
    with pytest.raises(StoreError, match="plugin"):
        attach(cluster, index_name, pipeline=True)
    with pytest.raises(StoreError, match="not attached"):
        plan_detach(Indexes(cluster, index_name))


def test_termdexs_own_index_is_neither_attached_nor_detached(own, cluster, index_name):
    with pytest.raises(StoreError, match="own index"):
        attach(cluster, index_name)
    with pytest.raises(StoreError, match="own index"):
        plan_detach(Indexes(cluster, index_name))
