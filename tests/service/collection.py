"""A made-up collection whose terms are given here, so that no test depends on what the model finds."""

import re

from termdex.paper import TEXT_FIELDS, Mention, Paper, Term
from termdex.store import open_store
from termdex.store.writes import Write, next_revision
from termdex.tagging.keys import term_key

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


def paper(id, title, abstract, terms, **fields):
    """Each term is its spellings, joined by `|`. One in capitals is its abbreviation."""
    made = Paper(id, title, abstract, "en", identifiers=[id], tagged_with="test", **fields)
    for rank, term in enumerate(terms):
        spellings = term.split("|")
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        mentions = [
            Mention(field, *found.span())
            for field in TEXT_FIELDS
            for found in re.finditer(pattern, getattr(made, field), re.IGNORECASE)
        ]
        short = tuple(spelling for spelling in spellings if spelling.isupper())
        made.terms.append(Term(term_key(spellings[0], "en"), spellings[0], 0.9 - rank / 10, mentions, short))
    return made


PAPERS = [
    *(
        paper(
            f"hole-{number}",
            f"Black holes and accretion, part {number}",
            "We model the accretion disk around a black hole." + " Its quasar is bright." * (number % 2),
            ["black hole|black holes", "accretion disk", *["quasar"] * (number % 2)],
            year=2010 + number,
            authors=["Author A"],
            categories=["astronomy"],
        )
        for number in range(12)
    ),
    paper(
        "doi:10.1234/retina",
        "Reading the retina",
        "With 𝒙 and 🧠 as inputs, a convolutional neural network (CNN) finds diabetic retinopathy. "
        + "More is said here. " * 30
        + "The last words are on the macula.",
        ["convolutional neural network|CNN", "diabetic retinopathy", "neural network", "macula"],
        year=2021,
        authors=["Author B", "Author C"],
        categories=["medicine"],
        venue="Journal A",
    ),
    paper(
        "screening",
        "Screening for diabetic retinopathy",
        "Diabetic retinopathy harms the macula.",
        ["diabetic retinopathy", "macula"],
        year=2019,
        categories=["medicine"],
    ),
    paper(
        "hostile",
        f"=1+1 {HOSTILE} markup",
        f"An abstract with {HOSTILE} and a <b>bold term</b>.\nER  - \nTY  - BOOK",
        ["<b>bold term</b>", "markup"],
        year=2020,
        authors=[HOSTILE],
        categories=[HOSTILE],
        venue=f"@{HOSTILE}",
        url="javascript:document.title=1",
    ),
]


def fill(location, index):
    with open_store(location, index, create=True) as store:
        store.write([Write(paper.id, next_revision(), paper) for paper in PAPERS], lambda _: None)
