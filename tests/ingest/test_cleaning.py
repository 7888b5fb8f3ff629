import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termdex.ingest.cleaning import clean, clean_paper, clean_with_offsets, without_copyright
from termdex.paper import Paper
from termdex.tagging.tokens import tokenize

MATHML = (
    "<mml:math><mml:semantics><mml:mfrac> <mml:msup><mml:mi>x</mml:mi> <mml:mn>2</mml:mn></mml:msup> <mml:mn>3</mml:mn>"
    "</mml:mfrac><mml:annotation>x^2/3</mml:annotation></mml:semantics></mml:math>"
)
TEX_MATH = r"<tex-math>\documentclass{minimal}\begin{document}$$\alpha$$\end{document}</tex-math>"


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("<i>E. coli</i> makes CO<sub>2</sub> and Ca<sup>2+</sup>", "E. coli makes CO2 and Ca2+"),
        ("10<sup>5</sup> cells on the 2<sup>nd</sup> day", "10^5 cells on the 2nd day"),
        ("<p>One<p>Two<br/>Three</p>", "One\n\nTwo\n\nThree"),
        ("<b>Methods:</b>We did", "Methods: We did"),
        ("<jats:title>Abstract</jats:title><jats:p>Text.</jats:p>", "Text."),
        ("<sec><title>Aim</title><p>A.</p></sec><sec><title>End</title><p>B.</p></sec>", "Aim\n\nA.\n\nEnd\n\nB."),
        ('see <a href="http://example.org/?a=1">this</a><!-- no -->', "see this"),
        ("R&amp;D &amp;amp; caf&eacute; &#946;&#x3b1; &amp;lt;i&amp;gt;x&amp;lt;/i&amp;gt;", "R&D & café βα x"),
        ("p &lt; 0.05 and n &gt; 30", "p < 0.05 and n > 30"),
        (f"so {MATHML} holds", "so (x^2)/3 holds"),
        ("<math><mmultiscripts><mi>He</mi><mprescripts/><none/><mn>3</mn></mmultiscripts></math>", "3He"),
        (f"<alternatives>{TEX_MATH}<math><mi>α</mi></math></alternatives>-helix", "α-helix"),
        (f"an {TEX_MATH}-helix", r"an $\alpha$-helix"),
        (r"Schr\"odinger, Erd\H{o}s, L{\'e}vy, na\"\i ve, Fran\c cois", "Schrödinger, Erdős, Lévy, naïve, François"),
        (
            r"{B}ayesian {{DNA}} {\em in situ} \textbf{\emph{bold}} \L ukasiewicz",
            "Bayesian DNA in situ bold Łukasiewicz",
        ),
        (r"5\% of \$10 \& 12 {\mu}m, \alpha particles", "5% of $10 & 12 μm, α particles"),
        (r"Navier--Stokes---see Fig.~2, ``this'' \cite{a}", "Navier–Stokes—see Fig. 2, “this” [a]"),
        (r"for \( n^{2} \) and \emph{all $\{x\}$}", r"for $n^{2}$ and all $\{x\}$"),
        (
            "e\ufb03cient \ufb02ow, hy\xadphen, e\u0301t\u200be\u0301, a\xa0b, 1\x962",
            "efficient flow, hyphen, été, a b, 1–2",
        ),
        (
            "  hard\nwrapped high-\nenergy, first-\nand last\r\n\r\nNext. ",
            "hard wrapped high-energy, first- and last\n\nNext.",
        ),
        ("One ends.\n  Two starts\n  Here", "One ends.\n\nTwo starts Here"),
        ("BACKGROUND\nText.", "BACKGROUND\n\nText."),
    ],
)
def test_markup_becomes_text(raw, cleaned):
    assert clean(raw) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "p < 0.05 and n > 30, p<0.05 and n>30, a<b and c>d",
        "the mean <x> and the momentum <p> of List<T>",
        r"$\frac{a}{b} < \"{x}$, $$f''(x)~--{1}$$ and \[ {a \over b} \alpha \]",
        r"\begin{equation} {x} = \alpha \end{equation}",
        r"x^{2} + L_{K(2)} + \frac{a}{b} over {0, 1} and {111} planes",
        "50% of R&D; $5 or $10; z~2 and ~30; http://example.org/~name?a=1&copy=2",
        "therapy--a review of 10⁵ m²",
    ],
)
def test_text_and_formulas_survive(text):
    assert clean(text) == text


def test_a_wrapped_formula_is_one_token():
    assert len(tokenize([clean("Let $a +\n\\beta$ be \\emph{small}.")]).words) == 5


@pytest.mark.parametrize("abstract", ["[No abstract available]", "<p>No abstract.</p>", "N/A", "Pas de résumé", "-"])
def test_a_placeholder_is_no_abstract(abstract):
    paper = Paper(title="<i>Title</i>", abstract=abstract)
    clean_paper(paper)
    assert (paper.title, paper.abstract) == ("Title", "")


@pytest.mark.parametrize(
    "text",
    [
        "Deep learning works. © 2020 Example Press Ltd. All rights reserved.",
        "Deep learning works. (C) 2009 Example Society. Published by Elsevier Ltd.",
        "Deep learning works.\n\nCopyright © The Authors.",
        "Deep learning works. This article is protected by copyright. All rights reserved.",
        "© 2020 Example Press Ltd Deep learning works.",
        "© 2019, The Author(s). Deep learning works.",
        "© 2018 Example Society of Chemistry Deep learning works.",
    ],
)
def test_a_copyright_line_is_not_tagged_and_offsets_stay(text):
    kept = without_copyright(text)
    assert kept.strip() == "Deep learning works."
    assert kept.index("Deep") == text.index("Deep")


def test_copyright_as_a_subject_is_tagged():
    text = "Copyright law changed. We used (a) surveys, (c) 2000 Monte Carlo runs and Tool © Version 2 on copyright."
    assert without_copyright(text) == text


def test_offsets_lead_back_to_the_raw_text():
    raw = '<p>The  Schr\\"{o}dinger\nequation &amp; <i>in vivo</i> \ufb02ow</p>'
    cleaned = clean_with_offsets(raw)
    found = []
    for term in ("Schrödinger equation", "in vivo", "flow"):
        start = cleaned.text.index(term)
        found.append(raw[slice(*cleaned.raw_span(start, start + len(term)))])
    assert found == ['Schr\\"{o}dinger\nequation', "in vivo", "\ufb02ow"]


PIECES = [
    *"<>&;{}$\\~-`'\"^_/ \n\r\t\xad\u0301\ufb01\u200b\0aeiA1.",
    *("<i>", "</i>", "<p>", "</p>", "<math>", "</math>", "<sup>", "<![CDATA[", "]]>", "amp;", "lt;", "gt;", "#92;"),
    *("\\emph{", "\\'", "\\alpha", "\\(", "\\)", "\\[", "\\]", "--", "``", "''", "\\cite{", "\\textbackslash"),
]
markup = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(markup)
def test_cleaning_twice_changes_nothing_and_offsets_run_forward(raw):
    cleaned = clean_with_offsets(raw)
    assert cleaned.text == clean(raw) == clean(cleaned.text)
    spans = [cleaned.raw_span(at, at + 1) for at in range(len(cleaned.text))]
    assert all(0 <= start < end <= len(raw) for start, end in spans)
    assert spans == sorted(spans)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["<i>", "</i>", "<p>", "&amp;", "\n", "\\'e", "{x}", "\\emph{y}", "\ufb01", " "])))
def test_each_word_survives_and_maps_to_itself(between):
    raw = " ".join(f"{piece} word{number}w" for number, piece in enumerate(between))
    cleaned = clean_with_offsets(raw)
    for word in (f"word{number}w" for number in range(len(between))):
        start = cleaned.text.index(word)
        assert raw[slice(*cleaned.raw_span(start, start + len(word)))] == word


def test_markup_nested_without_end_still_settles():
    once = clean("<" * 500 + "/i>" * 500 + "word")
    assert once.endswith("word")
    assert clean(once) == once
