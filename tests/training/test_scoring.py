"""The measures, on cases worked out by hand."""

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from termdex.training import scoring
from termdex.training.corpora import Corpus
from termdex.training.evaluation import Found, evaluate
from termdex.training.scoring import Counts
from tests.training.made_up import example

TEXT = "deep neural nets learn sparse codes fast"
GOLD = [(0, 16), (23, 35)]  # deep neural nets, sparse codes
FOUND = [(0, 4), (5, 16), (23, 35), (36, 40)]  # deep, neural nets, sparse codes, fast


def test_hard_spans_must_be_the_same():
    counts = scoring.exact(FOUND, GOLD)
    assert (counts.precision, counts.recall, counts.f1) == (0.25, 0.5, approx(1 / 3))


def test_soft_spans_count_each_side_on_its_own():
    counts = scoring.soft(FOUND, GOLD)
    assert counts == Counts(right=3, found=4, recalled=2, gold=2)
    assert counts.f1 == approx(6 / 7)


def test_spans_that_only_touch_do_not_overlap():
    assert scoring.soft([(0, 4)], [(4, 8)]) == Counts(0, 1, 0, 1)


spans = st.sets(st.tuples(st.integers(0, 30), st.integers(1, 9)).map(lambda pair: (pair[0], sum(pair))), max_size=8)


@settings(derandomize=True, deadline=None)
@given(spans, spans)
def test_soft_match_agrees_with_comparing_every_pair(found, gold):
    right = sum(any(a < d and c < b for c, d in gold) for a, b in found)
    assert scoring.soft(found, gold).right == right == scoring.soft(gold, found).recalled


def test_tokens():
    assert scoring.token_match(TEXT, FOUND, GOLD) == Counts(5, 6, 5, 5)


def test_oov_leaves_out_known_terms_on_both_sides():
    hard, soft = scoring.unseen(TEXT, FOUND, GOLD, {"sparse codes"})
    assert hard == Counts(0, 3, 0, 1)
    assert soft == Counts(2, 3, 1, 1)


def test_a_term_list_ignores_case_and_repeats_and_nothing_else():
    counts = scoring.term_list(
        ["Heart failure", "heart failure", "stents", "the aorta"], ["heart failure", "stent", "aorta"]
    )
    assert counts == Counts(1, 3, 1, 3)


def test_paper_terms_drop_a_leading_determiner():
    assert scoring.paper_terms(["The aorta", "aorta", "theory"], ["an aorta", "ory"]) == Counts(1, 2, 1, 2)
    assert scoring.paper_terms(["l'aorte"], ["Aorte"], "fr") == Counts(1, 1, 1, 1)


def test_at_k_stems_skips_repeats_and_counts_absent_keywords():
    ranked = ["Neural networks", "neural network", "learning", "pruning"]
    assert scoring.at_k(ranked, ["neural network", "pruned", "robots"], k=2) == Counts(1, 2, 1, 3)
    assert scoring.at_k(ranked, ["neural network", "pruned", "robots"], k=3) == Counts(2, 3, 2, 3)


def test_nothing_scores_zero():
    assert scoring.pooled([]).f1 == scoring.exact([], GOLD).f1 == scoring.soft(FOUND, []).f1 == 0


def scores(corpus, answers, **settings):
    return {score.measure: score for score in evaluate(corpus, lambda _: answers, **settings)}


def test_evaluation_pools_counts_and_resamples_texts():
    corpus = Corpus("two", [example(TEXT, "deep neural nets", "sparse codes"), example("a laser", "laser")])
    hard = scores(corpus, [Found([], FOUND), Found([], [(2, 7)])])["hard spans"]
    assert (hard.precision, hard.recall, hard.f1, hard.found, hard.gold) == (40, 66.67, 50, 5, 3)
    # A quarter of the resamples hold only the first text, and a quarter only the second.
    assert hard.interval == (33.33, 100)


def test_an_extractor_without_spans_gets_the_measures_of_terms():
    corpus = Corpus("one", [example(TEXT, "sparse codes", keywords=["sparse code"])], {"list": {"Sparse codes", "x"}})
    found = scores(corpus, [Found(["fast", "sparse codes"])], cuts=[1, 2])
    assert {name: score.f1 for name, score in found.items()} == {
        "paper terms": 66.67,
        "keywords@1": 0,
        "keywords@2": 66.67,
        "list": 50,
    }
