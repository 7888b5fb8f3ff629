"""Papers with hand-made terms, and indexes as another application would make them."""

from termdex.paper import Mention, Paper, Term
from termdex.store.cluster.attach import plan_attach
from termdex.store.cluster.bulk import bulk, item
from termdex.store.cluster.indexes import Indexes
from termdex.store.query import Query
from termdex.store.writes import Write, next_revision


def tag(papers, fingerprint="test.0"):
    """Every word of a title is a term."""
    for paper in papers:
        places = {word: paper.title.index(word) for word in paper.title.split()}
        paper.terms = [
            Term(word.lower(), word, 0.5, [Mention("title", at, at + len(word))]) for word, at in places.items()
        ]
        paper.language = paper.language or "en"
        paper.tagged_with = fingerprint


def put(name, title="Graphene", revision=None, **fields):
    paper = Paper(id=name, title=title, **fields)
    tag([paper])
    return Write(name, revision or next_revision(), paper)


def delete(name):
    return Write(name, next_revision(), None)


def fill(cluster, index, documents, **target):
    """Index documents by id. A value of `target` is a function of the id."""
    items = [
        item("index", {"_id": name, **{key: value(name) for key, value in target.items()}}, source)
        for name, source in documents.items()
    ]
    assert all(outcome.done for outcome in bulk(cluster, f"/{index}/_bulk", items, refresh="true"))


def contents(cluster, index):
    """The routing and source of each document, by index and id."""
    cluster.request("POST", f"/{index}/_refresh")
    hits = cluster.request("POST", f"/{index}/_search", {"size": 10_000})["hits"]["hits"]
    return {(hit["_index"], hit["_id"]): (hit.get("_routing"), hit["_source"]) for hit in hits}


def attach(cluster, index, given=None, **options):
    for step in plan_attach(Indexes(cluster, index), given or {}, **options):
        step.run()


def retag(store, fingerprint="test.0"):
    stale = list(store.stale(Query(), fingerprint))
    tag([item.paper for item in stale], fingerprint)
    written = store.update_terms(stale)
    store.commit()
    return written
