"""The rules for writes, on both stores."""

import itertools

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from termdex.store import open_store
from termdex.store.query import Query
from termdex.store.writes import Entry, Written, next_revision, settle
from tests.store.papers import apply, deletion, found, paper, put, record, tag, tagged, term


def test_a_paper_comes_back_whole(store, store_location):
    whole = paper(
        "doi:10.1/é x",
        "Ünïcode 𝛼 <b>",
        "An abstract.",
        [term("abstract", "Abstract", 0.912, [("abstract", 3, 11)], abbreviations=("AB",))],
        year=2021,
        authors=["Author A", "Author B"],
        categories=["cs.CL"],
        keywords=["k"],
        venue="A journal",
        type="article",
        url="https://example.org/x",
        identifiers=["doi:10.1/é x", "pmid:1"],
        extra={"a.b": {"": [1, "x", None, 2.5]}, "big": 10**30},
    )
    assert put(store, whole, paper("other", extra={"a.b": "now text"})) == Written(added=2)
    with open_store(*store_location) as again:
        assert again.get(whole.id) == again.get("pmid:1") == whole
        assert whole in list(again.scan(Query()))
        assert again.get("pmid:2") is None


def test_a_later_record_replaces_and_an_older_one_is_dropped(store):
    assert apply(store, record(tagged("a", "first", "one"), 10)) == Written(added=1)
    assert apply(store, record(tagged("a", "third", "three"), 30)) == Written(replaced=1)
    assert apply(store, record(tagged("a", "second", "two"), 20)) == Written(outdated=1)
    assert (found(store, "third"), found(store, "first OR second"), store.count(Query())) == (["a"], [], 1)


def test_indexing_twice_changes_nothing_yet_an_older_write_still_loses(store):
    same = tagged("a", "same", "text")
    apply(store, record(same, 10))
    assert apply(store, record(same, 30)) == Written(unchanged=1)
    assert apply(store, record(tagged("a", "queued", "earlier"), 20)) == Written(outdated=1)
    assert store.get("a") == same


def test_a_record_without_an_abstract_keeps_the_earlier_one_in_either_order(store):
    for name, order in ("a", 1), ("b", -1):
        writes = [record(tagged(name, "old", "texte", language="fr"), 10), record(tagged(name, "new", year=2020), 20)]
        for write in writes[::order]:
            apply(store, write)
        assert store.get(name) == tagged(name, "new", "texte", year=2020, language="fr")


def test_a_deletion_outlives_queued_records_but_not_newer_ones(store):
    one = tagged("a", "title", "text", identifiers=["pmid:1"])
    apply(store, record(one, 10))
    assert apply(store, deletion("pmid:1", 30)) == Written(deleted=1)
    assert apply(store, record(one, 20)) == Written(outdated=1)
    assert (store.get("a"), store.get("pmid:1"), store.status()["papers"], found(store)) == (None, None, 0, [])
    assert apply(store, record(tagged("a", "back"), 40)) == Written(added=1)
    assert store.get("a") == tagged("a", "back")


def test_a_deletion_may_arrive_before_its_paper(store):
    assert apply(store, deletion("a", 20), deletion("pmid:2", 20)) == Written(missing=2)
    late = record(paper("a"), 10), record(paper("b", identifiers=["pmid:2"]), 10)
    assert apply(store, *late) == Written(outdated=2)
    assert found(store) == []


def test_writes_see_earlier_ones_that_are_not_committed(store):
    store.write([record(tagged("a", "one", "kept")), record(paper("b", identifiers=["pmid:2"]))], tag)
    assert store.write([record(tagged("a", "two")), deletion("pmid:2")], tag) == Written(replaced=1, deleted=1)
    store.commit()
    assert list(store.scan(Query())) == [tagged("a", "two", "kept")]


def test_very_long_values_are_stored_or_refused_by_name(store):
    long = "x" * 70_000
    written = put(
        store, paper(long), paper("b", long, "word " * 200_000, [long], authors=[long], venue=long), paper("c")
    )
    assert written.added + len(written.failed) == 3
    assert {hit.id for hit in store.scan(Query())} == {long, "b", "c"} - set(written.failed)
    assert found(store, "word") == ["b"]


def test_retagging_changes_only_the_terms_and_keeps_the_revision(store):
    first = paper("a", terms=["old"], year=2020)
    apply(store, record(first, 10), record(paper("b", tagged_with="m2.0"), 10))
    assert (store.count(Query(), "m2.0"), store.count(Query(year_to=1999), "m2.0"), store.count(Query())) == (1, 0, 2)
    [stale] = store.stale(Query(), "m2.0")
    stale.paper = replace(stale.paper, terms=[term("new")], model_terms=[term("raw")], tagged_with="m2.0")
    assert store.update_terms([stale]) == Written(replaced=1)
    assert apply(store, record(first, 10)) == Written(unchanged=1)
    assert store.get("a") == paper("a", terms=["new"], year=2020, tagged_with="m2.0")
    assert (found(store, terms=("new",)), found(store, terms=("old",))) == (["a"], [])
    assert [item.paper.model_terms for item in store.stale(Query(year_from=2020), None)] == [[term("raw")]]
    assert apply(store, record(paper("a", "edited"), 11)) == Written(replaced=1)


def test_retagging_never_undoes_an_edit_or_a_deletion(store):
    put(store, paper("edited"), paper("deleted"))
    stale = list(store.stale(Query(), "m2.0"))
    apply(store, record(paper("edited", "A new title")), deletion("deleted"))
    for item in stale:
        item.paper.terms, item.paper.tagged_with = [term("late")], "m2.0"
    assert store.update_terms(stale) == Written(outdated=2)
    store.commit()
    assert list(store.scan(Query())) == [paper("edited", "A new title")]


def test_status_and_the_wanted_fingerprint(store, store_location):
    assert store.wanted_fingerprint() == ""
    put(store, paper("a"), paper("b", language="fr"), paper("c", tagged_with="M2.0"))
    store.want_fingerprint("M2.0")
    with open_store(*store_location) as again:
        status = again.status()
    assert (status["papers"], status["format"], status["wanted_fingerprint"]) == (3, 1, "M2.0")
    assert (status["languages"], status["fingerprints"]) == ({"en": 2, "fr": 1}, {"m1.0": 2, "M2.0": 1})


def test_revisions_rise():
    revisions = [next_revision() for _ in range(1000)]
    assert revisions == sorted(set(revisions))


STEPS = st.tuples(
    st.sampled_from("ab"),
    st.sampled_from(["delete", "delete by identifier"])
    | st.tuples(st.sampled_from("tu"), st.sampled_from(["", "x", "y"])),
)


@st.composite
def deliveries(draw):
    """A history, and its steps' numbers in batches: shuffled, and some of them twice."""
    history = draw(st.lists(STEPS, min_size=1, max_size=7))
    numbers = list(range(len(history)))
    order = draw(st.permutations(numbers + draw(st.lists(st.sampled_from(numbers), max_size=3))))
    size = draw(st.integers(1, 4))
    return history, [order[start : start + size] for start in range(0, len(order), size)]


def play(history, prefix):
    """The history's writes, and the papers that it leaves when taken in order."""
    writes, papers = [], {}
    for revision, (name, step) in enumerate(history, 1):
        name = prefix + name
        if isinstance(step, str):
            writes.append(deletion(name if step == "delete" else f"x:{name}", revision))
            papers.pop(name, None)
        else:
            title, abstract = step
            writes.append(record(tagged(name, title, abstract, identifiers=[f"x:{name}"]), revision))
            abstract = abstract or papers.get(name, paper("")).abstract
            papers[name] = tagged(name, title, abstract, identifiers=[f"x:{name}"])
    return writes, papers


@settings(max_examples=1000)
@given(deliveries())
def test_the_rules_give_one_result_in_any_order(delivery):
    history, batches = delivery
    writes, expected = play(history, "")
    held: dict[str, Entry] = {}
    for batch in batches:
        held |= settle([writes[number] for number in batch], held, tag)[0]
    assert {name: entry.paper for name, entry in held.items() if entry.paper} == expected


_prefixes = itertools.count()


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors])
@given(deliveries(), st.booleans())
def test_a_store_gives_one_result_in_any_order(store, delivery, commit_each):
    history, batches = delivery
    prefix = str(next(_prefixes))
    writes, expected = play(history, prefix)
    for batch in batches:
        store.write([writes[number] for number in batch], tag)
        if commit_each:
            store.commit()
    store.commit()
    assert {name: kept for name in (f"{prefix}a", f"{prefix}b") if (kept := store.get(name))} == expected
