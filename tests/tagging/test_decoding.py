import numpy as np

from termdex.tagging.decoding import SCORES, WIDTH, Thresholds, decode, logit, span_logits, word_hashes
from termdex.tagging.published import BEGIN, INSIDE, OUTSIDE, decode_tags, without_stop_words
from termdex.tagging.terms import collect_terms
from termdex.tagging.tokens import tokenize

EVEN = Thresholds()


def spans_of(abstracts, chances, limits=EVEN):
    """`chances` maps (first token, width) to the chance of being a term."""
    tokens = tokenize([field for abstract in abstracts for field in ("", abstract)])
    table = np.zeros((WIDTH, len(tokens.words)), np.float32)
    for (first, width), chance in chances.items():
        table[width - 1, first] = chance
    return tokens, decode(tokens, word_hashes(tokens.words), logit(table), logit(table), [limits] * len(abstracts))


def mentions(*arguments):
    tokens, spans = spans_of(*arguments)
    return [" ".join(tokens.words[first : last + 1]) for first, last in zip(spans.first, spans.last, strict=True)]


def test_a_span_adds_its_opening_its_closing_and_the_joins_between():
    scores = np.zeros((SCORES, 5))
    scores[2, 1], scores[WIDTH + 2, 3], scores[-1] = 100, 10, [1, 2, 3, 4, 5]
    assert span_logits(scores, np)[2, 1] == 100 + 10 + 2 + 3


def test_terms_nest_when_the_inner_one_is_sure_enough():
    text, chances = ["left ventricular ejection fraction"], {(0, 4): 0.9, (2, 2): 0.8, (1, 1): 0.6}
    assert mentions(text, chances, Thresholds(nested=0.7)) == [text[0], "ejection fraction"]


def test_of_two_crossing_spans_the_surer_stays():
    assert mentions(["wind turbine blade"], {(0, 2): 0.7, (1, 2): 0.8}) == ["turbine blade"]


def test_a_term_is_marked_throughout_its_paper_and_no_other():
    papers = ["Heart valves leak, so heart valves fail", "heart valves"]
    assert mentions(papers, {(0, 2): 0.9}) == ["Heart valves", "heart valves"]


def test_an_acronym_does_not_mark_the_word_that_it_spells():
    assert mentions(["The WHO asked who"], {(1, 1): 0.9}) == ["WHO"]


def test_a_mention_has_no_loose_ends():
    chances = {(0, 4): 0.9, (0, 1): 0.9, (5, 2): 0.9, (7, 2): 0.9}
    assert mentions(["time (IVRT) , rate of in vitro"], chances) == ["time", "in vitro"]


def test_no_mention_leaves_its_sentence():
    assert mentions(["one rotor\n\nblade"], {(1, 2): 0.9}) == []


def test_a_defined_abbreviation_counts_under_its_long_form():
    text = "Neural networks (NNs) learn. One NN forgets a lot."
    tokens, spans = spans_of([text], {(3, 1): 0.9, (8, 1): 0.9, (11, 1): 0.6})
    first, second = collect_terms([("", text)], ["en"], tokens, spans)[0]
    assert (first.key, first.abbreviations, second.key) == ("neural network", ("NN",), "lot")
    assert [text[at.start : at.end] for at in first.mentions] == ["Neural networks", "NNs", "NN"]


def test_a_published_mention_spans_the_stop_words_inside_it():
    tokens = tokenize(["the rate of flow α rises"])
    kept, sentences = without_stop_words(tokens, {"the", "of"})
    spans = decode_tags(kept, sentences, 5 * np.eye(3, dtype=np.float32)[:, [BEGIN, INSIDE, OUTSIDE]])
    assert (kept.tolist(), spans.first.tolist(), spans.last.tolist()) == ([1, 3, 5], [1], [3])
