"""Matching keywords, labelling tokens and splitting by document."""

import pytest

from termdex.tagging.tokens import tokenize
from termdex.training.labels import likely_terms, token_labels
from termdex.training.matching import Matcher
from termdex.training.scoring import quoted
from termdex.training.splits import split
from tests.training.made_up import example


@pytest.mark.parametrize(
    ("keyword", "text", "language", "expected"),
    [
        ("Neural network", "Neural-networks, a neural\nnetwork", "en", ["Neural-networks", "neural\nnetwork"]),
        ("multi-scale analysis", "Multiscale analyses", "en", ["Multiscale analyses"]),
        ("Support vector machine (SVM)", "SVMs, or support vector machines", "en", ["SVMs", "support vector machines"]),
        ("Mercury (planet)", "Mercury is a planet", "en", ["Mercury"]),
        ("Pressure, Arterial", "mean arterial pressure", "en", ["arterial pressure"]),
        ("IT", "it is IT", "en", ["IT"]),
        ("C++", "C or C++", "en", ["C++"]),
        ("ion", "a lion in ionic form", "en", []),
        ("neural network", "neural. Network", "en", []),
        ("2019", "in 2019", "en", []),
        ("Reseau de neurones", "Les réseaux de neurones", "fr", ["réseaux de neurones"]),
        ("État", "l’État", "fr", ["État"]),
        ("windturbine", "De windturbines draaien", "nl", ["windturbines"]),
    ],
)
def test_a_keyword_matches_its_variants_and_no_more(keyword, text, language, expected):
    assert quoted(text, Matcher([keyword], language).find(text)) == expected


def test_the_longest_span_labels_its_tokens_and_a_term_is_never_unknown():
    text = "left heart failure rate is high"
    labels = token_labels(tokenize([text]), [(5, 10), (5, 18), (0, 4)], unknown=[(5, 23)])
    assert labels == ["B", "B", "I", "?", "O", "O"]


def test_likely_terms_are_uncommon_noun_phrases_of_texts_labelled_by_keywords():
    text = "We apply a stochastic optimizer to the problem."
    by_keywords, annotated = likely_terms([example(text, keywords=["absent"]), example(text)])
    assert quoted(text, by_keywords) == ["stochastic optimizer"]
    assert annotated == []


def test_a_split_is_seeded_and_keeps_groups_together():
    examples = [example(f"text {number:03}", group=str(number // 2)) for number in range(100)]
    kept, held = split(examples, 0.2, seed=1)
    assert (len(kept), len(held)) == (80, 20)
    assert {item.group for item in kept}.isdisjoint(item.group for item in held)
    assert split(examples, 0.2, seed=1) == (kept, held) != split(examples, 0.2, seed=2)
    assert split(examples, 0, seed=1) == (examples, [])


def test_a_single_domain_is_split_by_text_and_copies_stay_together():
    kept, held = split([example(f"text {number % 10}", group="wind") for number in range(20)], 0.1, seed=0)
    assert len(held) == 2
    assert held[0].text == held[1].text not in {item.text for item in kept}
