from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termdex.tagging.tokens import WINDOW, tokenize

AWKWARD = st.lists(st.sampled_from([*"aB3 .-+$'’\n(é\u00a0😀", "et al.", "Fig.", "l'", " The"]), max_size=60).map(
    "".join
)


def sentences(text):
    tokens = tokenize([text])
    return [text[tokens.starts[first] : tokens.ends[stop - 1]] for first, stop in pairwise(tokens.sentences)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Lee et al. (Fig. 2)", ["Lee", "et", "al.", "(", "Fig.", "2", ")"]),
        ("IL-6, Na+/K+-ATPase and CD4+ cells", ["IL-6", ",", "Na+/K+-ATPase", "and", "CD4+", "cells"]),
        ("at 3.5 GHz in C++ or C#.", ["at", "3.5", "GHz", "in", "C++", "or", "C#", "."]),
        ("L'analyse qu’il fait d'ADN aujourd'hui", ["L'", "analyse", "qu’", "il", "fait", "d'", "ADN", "aujourd'hui"]),
        ("Crohn's and/or O'Brien", ["Crohn", "'s", "and", "/", "or", "O'Brien"]),
        ("$k$-means of $a + b$.", ["$k$-means", "of", "$a_+_b$", "."]),
        ("$5 or $6", ["$", "5", "or", "$", "6"]),
        ("x+y", ["x", "+", "y"]),
    ],
)
def test_scholarly_words_stay_whole(text, words):
    assert tokenize([text]).words == words


@pytest.mark.parametrize(
    "parts",
    [
        ["Lee et al. Found it in Fig. 2, i.e. Mars.", "It ran at 3.5 GHz."],
        ["E. coli grows in a\nhard-wrapped line.", "Does it?", "mRNA says so."],
        ["Let $x = 1. Y$ hold.", "Then stop."],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


def test_a_blank_line_or_a_lost_space_ends_a_sentence():
    assert sentences("Methods\n\nwe looked.The end") == ["Methods", "we looked.", "The end"]


@pytest.mark.parametrize("text", ["word " * 1000, "x" * 50_000, "a, b " * 400])
def test_long_text_is_windowed_and_none_is_lost(text):
    tokens = tokenize([text])
    assert max(stop - first for first, stop in pairwise(tokens.sentences)) <= WINDOW
    assert "".join(tokens.words) == text.replace(" ", "")


@given(st.lists(AWKWARD | st.text(), max_size=4))
def test_offsets_cover_every_character_whatever_the_neighbours(texts):
    together = tokenize(texts)
    for text, (first, stop) in zip(texts, pairwise(together.texts), strict=True):
        alone = tokenize([text])
        assert together.words[first:stop] == alone.words
        assert together.starts[first:stop].tolist() == alone.starts.tolist()
        assert [bound - first for bound in together.sentences if first <= bound <= stop] == alone.sentences.tolist()
        quoted = "".join(text[start:end] for start, end in zip(alone.starts, alone.ends, strict=True))
        assert "".join(quoted.split()) == "".join(text.split())
