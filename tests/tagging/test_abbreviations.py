import pytest
from hypothesis import given
from hypothesis import strategies as st

from termdex.tagging.abbreviations import find_abbreviations


def defined(text):
    return [(text[a:b], text[c:d]) for a, b, c, d in find_abbreviations(text)]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We train a convolutional neural network (CNN).", "CNN", "convolutional neural network"),
        ("We train a CNN (convolutional neural network) here.", "CNN", "convolutional neural network"),
        ("🙂 Deep convolutional neural networks (CNNs) win.", "CNNs", "convolutional neural networks"),
        ("Patients with cancer cachexia (CC; n = 12) were seen.", "CC", "cancer cachexia"),
        ("It raised interleukin-6 (IL-6).", "IL-6", "interleukin-6"),
        ("An electrocardiogram [ECG] was taken.", "ECG", "electrocardiogram"),
        ("Scores fell (Beck Depression Inventory, BDI).", "BDI", "Beck Depression Inventory"),
        ("Ask the Food and Drug Administration (hereafter FDA).", "FDA", "Food and Drug Administration"),
        ("A three-dimensional (3D) map.", "3D", "three-dimensional"),
        ("Its probability density function (pdf) is flat.", "pdf", "probability density function"),
        ("Par l'imagerie par résonance magnétique (IRM).", "IRM", "imagerie par résonance magnétique"),
        ("L'IRM (imagerie par résonance magnétique) le montre.", "IRM", "imagerie par résonance magnétique"),
        ("Met kunstmatige intelligentie (KI) kan het.", "KI", "kunstmatige intelligentie"),
    ],
)
def test_finds_a_definition(text, short, long):
    assert defined(text) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "The signal was convolutional. Neural networks (CNN) did well.",
        "The signal was convolutional.Neural networks (CNN) did well.",
        "Convolutional\n\nneural networks (CNN)",
        "We saw inhibition (II) and infection (ii).",
        "It was made in Paris (France) by a firm (Pfizer).",
        "The mean age (SD) was 53 (12).",
        "The CNN (see the next section) is small.",
        "A bound for f(AB) is given.",
        "No brackets at all.",
    ],
)
def test_finds_none(text):
    assert defined(text) == []


@given(st.lists(st.sampled_from(["alpha", "beta", "AB", "ABs", "(", ")", " ", " ", ". ", ",", "of", "é", "-"])))
def test_the_two_forms_lie_apart_in_one_sentence(pieces):
    text = "".join(pieces) + " alpha beta (AB)"
    found = find_abbreviations(text)
    assert found
    for short_start, short_end, long_start, long_end in found:
        assert short_end <= long_start or long_end <= short_start
        assert ". " not in text[long_start:long_end]
