"""One made-up paper in every format: what opens a file, the record, what parts two records and what closes the file."""

import json

TITLE = "Café TITLE"
ABSTRACT = "We find p < 0.05 – a “naïve” test."
ESCAPED = ABSTRACT.replace("<", "&lt;")


def _json(opening, record, closing):
    return (
        opening,
        json.dumps(record, ensure_ascii=False, indent=1 if opening else None),
        ",\n" if opening else "\n",
        closing,
    )


def _table(separator, *rows):
    header, row = (separator.join(cells) + "\n" for cells in rows)
    return header, row, "", ""


_AUTHOR = {"family": "Author", "given": "A"}
_ROW = [TITLE, ABSTRACT, "Author, A", "2021", "10.5555/X"]
_INDEX = {word: [place] for place, word in enumerate(ABSTRACT.split())}

SAMPLES = {
    "lines": _json(
        "", {"title": TITLE, "abstract": ABSTRACT, "authors": ["Author, A"], "year": 2021, "doi": "10.5555/X"}, "\n"
    ),
    "snapshot": _json(
        "",
        {
            "id": "2101.00001",
            "title": TITLE,
            "abstract": ABSTRACT,
            "authors_parsed": [["Author", "A", ""]],
            "doi": "10.5555/X",
        },
        "\n",
    ),
    "openalex": _json(
        '{"meta": {"count": 2}, "results": [\n',
        {
            "id": "https://openalex.org/W1",
            "doi": "https://doi.org/10.5555/X",
            "display_name": TITLE,
            "publication_year": 2021,
            "authorships": [{"author": {"display_name": "Author, A"}}],
            "abstract_inverted_index": _INDEX,
        },
        "\n]}",
    ),
    "crossref": _json(
        '{"status": "ok", "message": {"items": [\n',
        {
            "DOI": "10.5555/X",
            "title": [TITLE],
            "abstract": f"<jats:p>{ESCAPED}</jats:p>",
            "author": [_AUTHOR],
            "issued": {"date-parts": [[2021, 3]]},
        },
        "\n]}}",
    ),
    "semantic scholar": _json(
        '{"total": 2, "data": [\n',
        {
            "paperId": "a" * 40,
            "externalIds": {"DOI": "10.5555/X"},
            "title": TITLE,
            "abstract": ABSTRACT,
            "year": 2021,
            "authors": [{"name": "Author, A"}],
        },
        "\n]}",
    ),
    "csl": _json(
        "[\n",
        {
            "id": "key",
            "type": "book",
            "DOI": "10.5555/X",
            "title": TITLE,
            "abstract": ABSTRACT,
            "author": [_AUTHOR],
            "issued": {"raw": "2021"},
        },
        "\n]",
    ),
    "pubmed": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">\n<PubmedArticleSet>\n',
        "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal><JournalIssue><PubDate>"
        "<MedlineDate>2021 Spring"
        f"</MedlineDate></PubDate></JournalIssue></Journal><ArticleTitle>{TITLE}</ArticleTitle><Abstract><AbstractText>"
        f"{ESCAPED}</AbstractText></Abstract><AuthorList><Author><LastName>Author</LastName><ForeName>A</ForeName>"
        '</Author></AuthorList><ELocationID EIdType="doi">10.5555/X</ELocationID></Article></MedlineCitation>'
        "</PubmedArticle>",
        "\n",
        "\n</PubmedArticleSet>\n",
    ),
    "jats": (
        "<pmc-articleset>\n",
        '<article><front><article-meta><article-id pub-id-type="doi">10.5555/X</article-id><title-group><article-title>'
        f"{TITLE}</article-title></title-group><contrib-group><contrib><name><surname>Author</surname><given-names>A"
        "</given-names></name></contrib></contrib-group><pub-date><year>2021</year></pub-date>"
        f'<abstract abstract-type="teaser"><p>No.</p></abstract><abstract><p>{ESCAPED}</p></abstract></article-meta>'
        "</front><body/></article>",
        "\n",
        "</pmc-articleset>",
    ),
    "atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:x="http://arxiv.org/schemas/atom"><title>Query</title>\n',
        f"<entry><id>http://arxiv.org/abs/2101.00001v1</id><title>{TITLE}</title><summary>{ESCAPED}</summary>"
        "<published>2021-01-01</published><author><name>Author, A</name></author><x:doi>10.5555/X</x:doi></entry>",
        "\n",
        "</feed>",
    ),
    "dublin core": (
        "<OAI-PMH><ListRecords>\n",
        "<record><header><identifier>oai:example.org:1</identifier></header><metadata><oai_dc:dc><dc:title>"
        f"{TITLE}</dc:title><dc:description>12 p.</dc:description><dc:description>{ESCAPED}</dc:description>"
        "<dc:creator>Author, A</dc:creator><dc:date>2023-01-01T10:00:00Z</dc:date><dc:date>2021</dc:date>"
        "<dc:identifier>doi:10.5555/X</dc:identifier></oai_dc:dc></metadata></record>",
        "\n",
        "</ListRecords></OAI-PMH>",
    ),
    "arxiv oai": (
        "<OAI-PMH><ListRecords>\n",
        '<record><metadata><arXiv xmlns="http://arxiv.org/OAI/arXiv/"><id>2101.00001</id><authors><author><keyname>'
        f"Author</keyname><forenames>A</forenames></author></authors><title>{TITLE}</title><doi>10.5555/X</doi>"
        f"<abstract>{ESCAPED}</abstract></arXiv></metadata></record>",
        "\n",
        "</ListRecords></OAI-PMH>",
    ),
    "ris": (
        "",
        f"TY  - JOUR\nTI  - {TITLE}\nAU  - Author, A\nPY  - 2021///\nDO  - 10.5555/X\nAB  - {ABSTRACT}\nER  - \n",
        "\n",
        "",
    ),
    "medline": (
        "\n",
        f"PMID- 1\nDP  - 2021 Mar\nTI  - {TITLE}\nFAU - Author, A\nAID - 10.5555/X [doi]\nAB  - {ABSTRACT}\nSO  - J\n",
        "\n",
        "",
    ),
    "wos": (
        "FN Web of Science\nVR 1.0\n",
        f"PT J\nAU Author, A\nTI {TITLE}\nPY 2021\nDI 10.5555/X\nAB {ABSTRACT}\nER\n",
        "\n",
        "\nEF",
    ),
    "endnote": ("", f"%0 Journal Article\n%A Author, A\n%T {TITLE}\n%D 2021\n%R 10.5555/X\n%X {ABSTRACT}\n", "\n", ""),
    "bibtex": (
        "% Exported\n",
        f'@Article{{key,\n title = {{{TITLE}}},\n author = "Author, A",\n year = 2021,\n'
        f" doi = {{10.5555/X}},\n abstract = {{{ABSTRACT}}}\n}}\n",
        "\n",
        "",
    ),
    "wos tabs": _table("\t", ["PT", "TI", "AB", "AU", "PY", "DI"], ["J", *_ROW, ""]),
    "ieee": _table(
        ",", ["Document Title", "Abstract", "Authors", "Publication Year", "DOI"], [f'"{cell}"' for cell in _ROW]
    ),
    "zotero": _table(";", ["KEY", "TITLE", "ABSTRACT NOTE", "AUTHOR", "DATE", "DOI"], ["K1", *_ROW]),
}


def sample(name, *titles):
    """A file that holds the paper once for each title."""
    opening, record, separator, closing = SAMPLES[name]
    return opening + separator.join(record.replace(TITLE, title) for title in titles or [TITLE]) + closing
