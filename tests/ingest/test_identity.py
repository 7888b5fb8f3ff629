import pytest

from termdex.ingest.identity import identifier
from termdex.ingest.readers import paper_from_json


@pytest.mark.parametrize(
    "spelling",
    [
        "10.5555/ab_c(1)",
        "DOI: 10.5555/AB_C(1).",
        "https://doi.org/10.5555/ab_c%281%29",
        " http://dx.doi.org/10.5555%2FAB_C(1) ",
        "info:doi/10.5555/ab_c(1)",
        r"10.5555/ab\_c(1)",
        "10.5555/ab{\\_}c(1) [doi]",
    ],
)
def test_a_doi_has_one_spelling(spelling):
    assert identifier(spelling) == identifier(spelling, "doi") == "doi:10.5555/ab_c(1)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10.5555/(SICI)1&lt;2::AID&gt;3.0.CO;2-X", "doi:10.5555/(sici)1<2::aid>3.0.co;2-x"),
        ("http://arxiv.org/abs/astro-ph/0601001v2", "arxiv:astro-ph/0601001"),
        ("oai:arXiv.org:2101.00001", "arxiv:2101.00001"),
        ("https://pubmed.ncbi.nlm.nih.gov/12/", "pmid:12"),
        ("WOS:000000000000001", "wos:000000000000001"),
        ("12", ""),
        ("author2020", ""),
        ("hdl:123456789/1", ""),
    ],
)
def test_only_global_identifiers_count(text, expected):
    assert identifier(text) == expected


def test_the_id_is_the_given_one_else_the_doi_else_another_identifier():
    record = {"title": "T", "pmid": 7, "doi": "10.5555/X"}
    assert paper_from_json(record | {"id": "Mine"}).id == "Mine"
    assert paper_from_json(record | {"id": "Mine"}).identifiers == ["doi:10.5555/x", "pmid:7"]
    assert paper_from_json(record).id == "doi:10.5555/x"
    assert paper_from_json(record | {"doi": "n/a"}).id == "pmid:7"


def test_a_hash_ignores_markup_but_tells_editorials_apart():
    def id_of(**record):
        return paper_from_json(record).id

    assert id_of(title="<i>Café</i>", abstract="A  b") == id_of(title="Caf\\'e", abstract="A\nb")
    assert id_of(title="Editorial", venue="One") != id_of(title="Editorial", venue="Two")
