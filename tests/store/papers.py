"""Made-up papers whose terms are given by hand, so that no test here depends on a model."""

from termdex.paper import Mention, Paper, Term
from termdex.store.query import Query
from termdex.store.writes import Write, next_revision


def term(key, label=None, score=0.5, at=(), **more):
    return Term(key, label or key, score, [Mention(*place) for place in at], **more)


def paper(id, title="A title", abstract="", terms=(), language="en", tagged_with="m1.0", **more):
    terms = [term(found) if isinstance(found, str) else found for found in terms]
    return Paper(id=id, title=title, abstract=abstract, terms=terms, language=language, tagged_with=tagged_with, **more)


def tag(papers):
    """A stand-in tagger: each word is a term."""
    for one in papers:
        one.terms = [term(word) for word in dict.fromkeys(f"{one.title} {one.abstract}".lower().split())]
        one.tagged_with = "m1.0"


def tagged(id, title, abstract="", **more):
    one = paper(id, title, abstract, **more)
    tag([one])
    return one


def record(one, revision=None):
    return Write(one.id, revision or next_revision(), one)


def deletion(name, revision=None):
    return Write(name, revision or next_revision(), None)


def apply(store, *writes):
    written = store.write(writes, tag)
    store.commit()
    return written


def put(store, *papers):
    return apply(store, *map(record, papers))


def found(store, text="", **filters):
    """The ids of the hits, in order."""
    return [hit.id for hit in store.search(Query(text=text, **filters), size=100, facets=()).hits]


def facet(store, name, query=None, **settings):
    values = store.search(query or Query(), facets=[name], **settings).facets[name]
    return [(value.key, value.count) for value in values]
