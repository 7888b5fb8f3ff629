"""Text, filters, ranking and paging, on both stores."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from termdex.errors import InputError
from termdex.store import open_store
from termdex.store.base import NoStoreError
from termdex.store.cursors import encode_cursor
from termdex.store.query import FACETS, Query
from tests.store.papers import facet, found, paper, put, term


def test_a_missing_store_is_not_made_by_reading(store_location):
    for _ in range(2):
        with pytest.raises(NoStoreError):
            open_store(*store_location)


def test_an_empty_store_answers(store):
    results = store.search(Query(text="anything", terms=("a term",)))
    assert (results.total, results.hits, results.next) == (0, [], None)
    assert store.search(Query()).facets == {name: [] for name in FACETS}
    assert (store.suggest("a"), list(store.glossary(Query())), store.term("a")) == ([], [], None)


def test_words_are_stemmed_in_each_language_and_combine(store):
    put(
        store,
        paper("en", "Networks that learn", "Heart failure raised IL-6 levels."),
        paper("other order", "The failure of a heart", "It is 6 times IL."),
        paper("fr", "L'énergie des éoliennes", "Les réseaux électriques ont été étudiés.", language="fr"),
        paper("nl", "Windmolens", "De mogelijkheden van netwerken.", language="nl"),
        paper("de", "Über Netzwerke", language="de"),
    )
    expected = {
        "network LEARNING": "en",
        '"heart failures"': "en",
        "“heart failure": "en",
        "il-6": "en",
        "heart -levels": "other order",
        'heart NOT "heart failure"': "other order",
        "heart AND network": "en",
        "énergies éolienne": "fr",
        "energie eolienne": "fr",
        "e\u0301nergie": "fr",
        '"réseau électrique"': "fr",
        "étudiée": "fr",
        "netwerk mogelijkheid": "nl",
        "netzwerke": "de",
    }
    assert {text: found(store, text) for text in expected} == {text: [name] for text, name in expected.items()}
    assert set(found(store, "windmolens OR netzwerke")) == {"nl", "de"}
    assert set(found(store, "-heart")) == {"fr", "nl", "de"}
    assert found(store, '"learn heart"') == found(store, "heart windmolens") == found(store, "???") == []
    assert len(found(store, " ")) == len(found(store, "*")) == 5


def test_hits_are_ranked(store):
    filler = "and some more words " * 5
    put(
        store,
        paper("once", "On cells", f"graphene {filler * 3}", ["a", "b", "c", "d", "e", "f", "graphene"], year=2022),
        paper("title", "On graphene", f"graphene graphene {filler}", ["graphene"], year=2001),
        paper("twice", "On cells", f"graphene graphene {filler}", year=2010),
        paper("none", "On cells", filler),
    )
    assert found(store, "graphene") == ["title", "twice", "once"]
    assert found(store, terms=("graphene",)) == ["title", "once"]
    assert found(store) == ["once", "twice", "title", "none"]


def test_filters(store):
    put(
        store,
        paper("1", terms=["neural network", "graph"], year=2019, categories=["cs.LG"], authors=["Author A"], venue="V"),
        paper("2", terms=["neural network"], year=2021, categories=["cs.LG", "stat.ML"], authors=["Author B"]),
        paper("3", terms=["graph", term("tumour", aliases=("neoplasm",))], language="fr", venue="W (new)"),
    )
    cases = [
        ({"terms": ("Neural-Networks",)}, "12"),
        ({"terms": ("neural network", "graphs")}, "1"),
        ({"any_terms": ("tumour", "neural networks")}, "123"),
        ({"any_terms": ("graph",), "not_terms": ("Neural networks",)}, "3"),
        ({"not_terms": ("graph",)}, "2"),
        ({"terms": ("Neoplasms",)}, "3"),
        ({"terms": ("network",)}, ""),
        ({"year_from": 2021}, "2"),
        ({"year_to": 2019}, "1"),
        ({"year_from": 2019, "year_to": 2021}, "12"),
        ({"year_from": 2021, "year_to": 2019}, ""),
        ({"languages": ("fr", "nl")}, "3"),
        ({"categories": ("stat.ML",)}, "2"),
        ({"venues": ("V", "W (new)")}, "13"),
        ({"authors": ("Author A",), "categories": ("cs.LG",)}, "1"),
    ]
    for filters, ids in cases:
        query = Query(**filters)
        assert sorted(found(store, **filters)) == sorted(one.id for one in store.scan(query)) == list(ids), filters
        assert store.count(query) == len(ids)


def test_a_facets_key_selects_exactly_its_count(store):
    put(store, paper("1", terms=["optics", "AIDS"]), paper("2", terms=["optic", "aid"]), paper("3", terms=["optic"]))
    counts = facet(store, "terms")
    assert len(counts) == 4
    assert [(key, store.count(Query(terms=(key,)))) for key, _ in counts] == counts


def test_paging_goes_past_ten_thousand_hits(store):
    for start in range(0, 10_500, 3_500):
        put(store, *(paper(str(n), "word " * (n % 3 + 1), year=2000 + n % 4) for n in range(start, start + 3_500)))
    for query in Query(), Query(text="word"):
        ids, after = [], None
        for _ in range(5):
            page = store.search(query, size=2_100, after=after, facets=())
            assert page.total == 10_500
            ids, after = ids + [hit.id for hit in page.hits], page.next
        assert (len(set(ids)), after) == (10_500, None)
    assert sum(1 for _ in store.scan(Query())) == 10_500


def test_bad_requests_are_refused_clearly(store):
    put(store, paper("a"), paper("b"))
    cursors = "nonsense", "é", encode_cursor(["age", -1]), encode_cursor([]), encode_cursor({"a": 1})
    for bad in {"size": -1}, {"size": 10**9}, {"facets": ["colour"]}, *({"after": cursor} for cursor in cursors):
        with pytest.raises(InputError):
            store.search(Query(), **bad)
    for bad in {"text": "word " * 200}, {"text": "x" * 10_000}, {"year_from": 10**20}, {"terms": "not a list"}:
        with pytest.raises(InputError):
            store.search(Query(**bad))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors])
@given(
    st.lists(st.sampled_from([*'"-*:()[]{}\\/~^?.+@#<&| \t\0é\udc80', " OR ", "NOT ", "title", "id:a"])).map("".join)
)
def test_any_text_is_only_text(store, text):
    if not store.get("a"):
        put(store, paper("a", "Zebra", terms=["zebra"]))
    assert store.search(Query(text=f"absent {text} absent")).total == 0
    assert store.search(Query(text=text)).total in (0, 1)
    assert store.search(Query(terms=(text,), authors=(text,))).total == 0
    assert (store.suggest(text), store.long_forms(text), store.term(text), store.get(text)) == ([], [], None, None)
