import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from termdex.ingest.readers.limits import MAX_RECORD
from termdex.paper import Paper, Reject
from tests.ingest.readers.samples import ABSTRACT, SAMPLES, TITLE, sample

every_format = pytest.mark.parametrize("name", SAMPLES)


@every_format
def test_the_format_is_known_from_the_content_and_gives_the_same_paper(records, name):
    [paper] = records(sample(name))
    assert (paper.id, paper.title, paper.abstract) == ("doi:10.5555/x", TITLE, ABSTRACT)
    assert (paper.authors, paper.year) == (["Author, A"], 2021)


@every_format
def test_files_saved_by_windows_give_the_same_papers(records, name):
    text = sample(name, TITLE, "Two")
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
        for ending in ("\r\n", "\r"):
            assert records(text.replace("\n", ending).encode(encoding)) == records(text), (encoding, ending)


@every_format
def test_records_that_straddle_blocks_are_read_whole(outline, name):
    titles = [f"Paper {number} {'é' * (number % 3)}x{'y' * (number * 7 % 900)}" for number in range(400)]
    assert outline(gzip.compress(sample(name, *titles).encode())) == titles


@pytest.mark.parametrize("name", sorted(set(SAMPLES) - {"endnote"}))
def test_a_truncated_file_says_so_and_gives_what_it_has(outline, name):
    text = sample(name, "One", "Two", "Three")
    *titles, last = outline(text[: text.index("Three") + 3])
    assert titles == ["One", "Two"]
    assert "truncated" in last


@pytest.mark.parametrize("name", ["lines", "csl", "openalex", "pubmed", "ris", "bibtex", "ieee"])
def test_a_record_past_the_limit_is_refused_and_the_rest_go_in(outline, name):
    first, refusal, last = outline(sample(name, "One", "x" * (MAX_RECORD + 200_000), "Three"))
    assert (first, last) == ("One", "Three")
    assert "longer than the limit" in refusal


@settings(
    derandomize=True, max_examples=200, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.sampled_from(sorted(SAMPLES)), st.floats(0, 1), st.integers(0, 20), st.text('<>/{}[]",\n\\&@x\0', max_size=3))
def test_damage_in_one_record_never_costs_another_without_a_report(records, name, where, length, junk):
    text = sample(name, "One", "Two", "Three")
    at = text.index("Two") + int(where * 40)
    found = records(text[:at] + junk + text[at + length :])
    titles = [record.title for record in found if isinstance(record, Paper)]
    causes = [record.cause for record in found if isinstance(record, Reject)]
    assert titles[0] == "One"
    assert len(titles) >= 3 or causes
    assert not any("damaged" in cause for cause in causes)
