"""What each format calls the fields. See `fields.Names`."""

# Tables, JSON and BibTeX.
NAMES = {
    "title": "title, article title, document title, paper title, primary title, display_name, dc.title, TI, "
    "titre, titel, original title, bibjson.title, titles.title",
    "abstract": "abstract, abstract note, abstract text, paper abstract, abstracts, AB, summary, "
    "dc.description.abstract, description, dc.description, résumé, resume, samenvatting, bibjson.abstract, "
    "descriptions.description, text",
    "language": "language, languages, lang, dc.language.iso, dc.language, langue, taal",
    "article_language": "language of original document, article language, LA",
    "year": "year, publication year, pubyear, year published, PY, issued, published, publication date, "
    "date published, date of publication, dc.date.issued, date, dc.date, cover date, année, jaar",
    "authors": "authors, author, author full names, author names, AF, AU, authorships.author.display_name, "
    "author string, creator, creators, dc.contributor.author, dc.creator, auteurs, auteur",
    "categories": "categories, category, WoS categories, WC, mesh terms, fields of study, subject, subjects, "
    "primary_topic.subfield.display_name",
    "keywords": "keywords, author keywords, keyword, DE, manual tags, keywords.display_name, dc.subject, "
    "automatic tags, mots-clés, trefwoorden",
    "venue": "venue, journal, source title, publication title, container-title, journal/book, journal title, "
    "journal name, SO, primary_location.source.display_name, host_venue.display_name, journal-ref, booktitle, "
    "publication, revue, tijdschrift",
    "type": "document type, item type, type, publication type, publication types, DT, dc.type",
    "url": "url, link, primary_location.landing_page_url, pdf link, dc.identifier.uri",
    "doi": "doi, DI, doi link, ids.doi, externalIds.DOI, dc.identifier.doi, prism:doi",
    "pmid": "pmid, pubmed id, medline pmid, PM, ids.pmid, externalIds.PubMed",
    "arxiv": "arxiv, arxiv id, externalIds.ArXiv",
    "pmcid": "pmcid, pmc id, ids.pmcid, externalIds.PubMedCentral",
    "openalex": "ids.openalex, openalex id",
    "scopus": "EID",
    "s2": "paperId",
    # An `id` counts only when it names its own scheme: a row number is no identifier.
    "identifiers": "identifiers, id, identifier, dc.identifier, UT, UT (Unique WOS ID), UT (Unique ID), unique-id",
}

TAGS = {
    "RIS": {
        "title": "TI, T1, CT, BT, TT",
        "abstract": "AB, N2",
        "article_language": "LA",
        "year": "PY, Y1, DA",
        "authors": "AU, A1",
        "keywords": "KW",
        "venue": "JF, T2, JO, JA, J2, BT",
        "type": "TY",
        "url": "UR, L2",
        "doi": "DO, DI, L3, M3",
        "pmid": "pmid, PM",
        "identifiers": "AN",
    },
    "MEDLINE": {
        "title": "TI, BTI, TT",
        "abstract": "AB, OAB",
        "article_language": "LA",
        "year": "DP",
        "authors": "FAU, AU, CN",
        "categories": "MH",
        "keywords": "OT",
        "venue": "JT, TA, BTI",
        "type": "PT",
        "url": "url",
        "doi": "doi",
        "pmid": "PMID",
        "pmcid": "PMC",
    },
    "Web of Science": {
        "title": "TI",
        "abstract": "AB",
        "article_language": "LA",
        "year": "PY, EA",
        "authors": "AF, AU",
        "categories": "WC",
        "keywords": "DE",
        "venue": "SO",
        "type": "DT, PT",
        "doi": "DI",
        "pmid": "PM",
        "identifiers": "UT",
    },
    "EndNote": {
        "title": "T",
        "abstract": "X",
        "language": "G",
        "year": "D",
        "authors": "A",
        "keywords": "K",
        "venue": "J, B",
        "type": "0",
        "url": "U",
        "doi": "R",
    },
}
