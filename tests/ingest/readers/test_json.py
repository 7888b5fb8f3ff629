import json

import msgspec
import pytest

from termdex.errors import InputError
from termdex.ingest.readers import paper_from_json
from termdex.paper import Mention, Paper, Term
from tests.ingest.readers.samples import SAMPLES, sample


@pytest.mark.parametrize("name", SAMPLES)
def test_an_export_reads_back_whole(records, name):
    [paper] = records(sample(name))
    terms = [Term("café", "Café", 0.5, [Mention("title", 0, 4)])]
    exported = msgspec.json.encode(msgspec.structs.replace(paper, terms=terms, tagged_with="a.b"))
    assert records(exported) == [paper] == [paper_from_json(json.loads(exported))]


def test_bad_lines_are_reported_with_their_text_and_the_others_go_in(records):
    lines = ["oops", '{"title": "One"}', "", '{"title": "x', "7", '{"id": "a"}', '{"title": 5}', '{"title": "Two"}']
    found = records("\n".join(lines) + "\n")
    assert [record.title for record in found if isinstance(record, Paper)] == ["One", "Two"]
    rejects = [record for record in found if not isinstance(record, Paper)]
    assert [(reject.place, reject.record) for reject in rejects] == [
        (f"line {n}", lines[n - 1]) for n in (1, 4, 5, 6, 7)
    ]


def test_other_keys_are_kept_and_loose_values_are_understood(records):
    [paper] = records(
        '{"id": 7, "Title": "T", "abstract": NaN, "year": "2020-01-02", "keywords": "a; b", "n": {"x": 0}}'
    )
    assert paper == Paper(id="7", title="T", year=2020, keywords=["a", "b"], extra={"n": {"x": 0}})


def test_keys_can_be_named(records):
    [paper] = records('{"ref": "R1", "body": {"en": "Text"}}', columns={"id": "ref", "abstract": "body.en"})
    assert (paper.id, paper.abstract) == ("R1", "Text")


def test_a_repeated_word_of_an_inverted_abstract_keeps_every_place_and_entities_go(records):
    index = {"the": [0, 3], "cat": [1], "&amp;": [2], "dog": [4]}
    [paper] = records(json.dumps({"id": "https://openalex.org/W1", "abstract_inverted_index": index}))
    assert (paper.id, paper.abstract) == ("openalex:W1", "the cat & the dog")


def test_csl_citation_keys_are_not_ids(records):
    one, two = records(json.dumps([{"id": "ITEM-1", "type": "article-journal", "title": title} for title in "AB"]))
    assert one.id != two.id


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("count", [2, 3000])
def test_pages_of_any_size_alone_or_one_after_another(outline, indent, count):
    titles = [f"{number} {'x' * 500}" for number in range(count)]
    page = json.dumps({"message": {"facets": {}, "items": [{"title": [title]} for title in titles]}}, indent=indent)
    assert outline(f"{page}\n{page}\n") == titles * 2


def test_an_empty_page_and_nulls_are_no_records(records):
    assert records('{"meta": {}, "results": []}') == records("[null]") == []


@pytest.mark.parametrize("name", ["csl", "openalex"])
def test_a_broken_record_in_a_list_is_skipped(outline, name):
    one, broken, three = outline(sample(name, "One", 'a "quoted" word', "Three"))
    assert (one, three) == ("One", "Three")
    assert "not valid JSON" in broken


@pytest.mark.parametrize("depth", [200, 100_000])
def test_deep_nesting_is_refused(outline, depth):
    deep = "[" * depth + "]" * depth
    refusal, title = outline(f'{{"title": "Deep", "extra": {{"x": {deep}}}}}\n{{"title": "Flat"}}\n')
    assert "nested deeper" in refusal
    assert title == "Flat"


@pytest.mark.parametrize("record", [[], {"title": " "}, {"title": "\ud800"}, {"title": "T", "id": "x" * 600}])
def test_callers_get_an_input_error(record):
    with pytest.raises(InputError):
        paper_from_json(record)
