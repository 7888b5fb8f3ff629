import tracemalloc

from termdex.ingest.readers import read
from termdex.paper import Deletion
from tests.ingest.readers.samples import sample


def citation(inside, pmid="<PMID>1</PMID>", after=""):
    return f"<PubmedArticle><MedlineCitation>{pmid}<Article>{inside}</Article></MedlineCitation>{after}</PubmedArticle>"


def pubmed(*records):
    return "<PubmedArticleSet>\n" + "\n".join(records) + "\n</PubmedArticleSet>"


def test_an_abstract_goes_on_past_inline_tags_and_keeps_its_labelled_sections(records):
    sections = '<AbstractText Label="AIM">See <i>E. coli</i>&nbsp;grow.</AbstractText><AbstractText Label="END">Yes'
    [paper] = records(pubmed(citation(f"<Abstract>{sections}</AbstractText></Abstract>")))
    assert paper.abstract == "AIM: See E. coli grow.\n\nEND: Yes"


def test_a_reference_does_not_lend_its_doi(records):
    ids = '<ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList>'
    data = f"<PubmedData><ReferenceList><Reference>{ids}</Reference></ReferenceList></PubmedData>"
    [paper] = records(pubmed(citation("<ArticleTitle>T</ArticleTitle>", after=data)))
    assert paper.identifiers == ["pmid:1"]


def test_the_latest_version_has_the_last_word(outline):
    versions = [citation(f"<ArticleTitle>V{n}</ArticleTitle>", f'<PMID Version="{n}">1</PMID>') for n in (1, 3, 2)]
    assert outline(pubmed(*versions)) == ["V1", "V3"]


def test_delete_citation_deletes(records):
    update = pubmed('<DeleteCitation><PMID Version="1">1</PMID><PMID Version="1">2</PMID></DeleteCitation>')
    assert records(update) == [Deletion("pmid:1"), Deletion("pmid:2")]


def test_a_repository_deletes_by_its_own_identifier(records):
    header = "<header{}><identifier>local-7</identifier></header>"
    deleted = ' status="deleted"'
    paper, deletion = records(
        f"<OAI-PMH><request>http://example.org/oai</request><record>{header.format('')}<metadata><dc><title>T</title>"
        f"</dc></metadata></record><record>{header.format(deleted)}</record></OAI-PMH>"
    )
    assert paper.id.startswith("hash:")
    assert paper.identifiers == [deletion.id]


def test_a_servers_error_is_reported_and_an_empty_reply_is_not(outline):
    assert "badVerb" in outline('<OAI-PMH><error code="badVerb">No</error></OAI-PMH>')[0]
    assert outline('<OAI-PMH><error code="noRecordsMatch"/></OAI-PMH>') == outline("<PubmedArticleSet/>") == []


def test_broken_records_are_reported_with_their_lines(outline):
    good = citation("<ArticleTitle>Good</ArticleTitle>")
    unclosed, unopened = good.removesuffix("</PubmedArticle>"), good.removeprefix("<PubmedArticle>")
    found = outline(pubmed(citation("a < b"), unclosed, good, unopened, f"<!-- {good} -->", good))
    assert [entry.partition(":")[0] for entry in found] == ["line 2", "line 3", "Good", "line 5", "Good"]


def test_a_file_cut_between_records_is_truncated(outline):
    title, cause = outline(sample("pubmed", "One").removesuffix("</PubmedArticleSet>\n"))
    assert title == "One"
    assert "truncated" in cause


def test_entities_are_neither_fetched_nor_expanded(outline, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private words")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE PubmedArticleSet [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{private.as_uri()}">]>'
    assert outline(doctype + pubmed(citation("<ArticleTitle>A &file; &e9;</ArticleTitle>"))) == ["A &file; &e9;"]


def test_deep_nesting_is_refused(outline):
    refusal, title = outline(sample("pubmed", "<i>" * 5000 + "</i>" * 5000, "Flat"))
    assert "depth" in refusal
    assert title == "Flat"


def test_memory_does_not_grow_with_the_file(tmp_path):
    path = tmp_path / "baseline.xml"
    path.write_text(sample("pubmed", *["word " * 2000] * 1000), encoding="utf-8")
    next(read(path))
    tracemalloc.start()
    count = sum(1 for _ in read(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000
    assert peak < path.stat().st_size / 5


def test_a_description_keeps_its_own_language_and_its_translation_is_not_lost(records):
    [paper] = records(
        '<dc><language>eng</language><description xml:lang="fr">Un résumé.</description>'
        '<description xml:lang="en">A summary.</description></dc>'
    )
    assert (paper.abstract, paper.language, paper.extra) == ("Un résumé.", "fr", {"description": ["A summary."]})
