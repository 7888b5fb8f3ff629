import json
import pickle
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termdex.errors import ModelError
from termdex.tagging import vectors
from termdex.tagging.manifest import CARD, MANIFEST, Manifest, locate, saving
from termdex.tagging.tagger import Tagger
from tests.commands import EXAMPLES, json_lines

PAPERS = json_lines(EXAMPLES.read_text(encoding="utf-8"))
TAGGER = Tagger(device="cpu")


def terms(tagger, papers):
    texts = [(paper.get("title", ""), paper.get("abstract", "")) for paper in papers]
    return tagger.find_terms(texts, [paper.get("language", "en") for paper in papers])


@pytest.fixture(scope="module")
def alone():
    return [terms(TAGGER, [paper])[0] for paper in PAPERS]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(range(len(PAPERS))), min_size=1, max_size=60), st.lists(st.text(), max_size=3))
def test_terms_are_the_same_alone_in_any_batch_and_in_any_order(alone, chosen, noise):
    # A new tagger, so that the words' vectors are also worked out in other company.
    batch = [*({"abstract": text} for text in noise), *(PAPERS[number] for number in chosen)]
    assert terms(Tagger(device="cpu"), batch)[len(noise) :] == [alone[number] for number in chosen]


def test_a_full_cache_changes_nothing(alone, monkeypatch):
    monkeypatch.setattr(vectors, "_MOST_WORDS", 50)
    tagger = Tagger(device="cpu")
    assert [terms(tagger, [paper])[0] for paper in PAPERS] == alone


@pytest.mark.parametrize(
    ("model", "language", "text", "key"),
    [
        ("default", "en", "The left ventricular ejection fraction fell after the infarction.", "ejection fraction"),
        ("default", "en", "We train a support vector machine on the labelled corpus.", "support vector machine"),
        ("default", "fr", "La turbulence réduit le rendement de l'éolienne.", "éolienne"),
        ("default", "nl", "De rotorbladen van een windturbine slijten snel.", "windturbine"),
        ("open", "en", "We study how machine learning predicts breast cancer.", "machine learning"),
    ],
)
def test_the_shipped_models_find_obvious_terms(model, language, text, key):
    assert key in [term.key for term in Tagger(model).find_terms([("", text)], [language])[0]]


def test_the_end_of_a_long_text_is_tagged():
    text = "and so on " * 3000 + "until we train a support vector machine."
    assert max(at.end for term in terms(TAGGER, [{"abstract": text}])[0] for at in term.mentions) == len(text) - 1


def test_a_language_that_the_model_lacks_gets_no_terms():
    assert terms(TAGGER, [PAPERS[0] | {"language": "de"}, {}]) == [[], []]


def test_a_loaded_tagger_goes_to_another_process_without_its_model(alone):
    sent = pickle.dumps(TAGGER)
    assert len(sent) < 10_000
    assert terms(pickle.loads(sent), PAPERS) == alone


def test_rules_that_have_been_used_go_along(tmp_path):
    (tmp_path / "rules.csv").write_text("always,ordinary thing\n")
    tagger, text = Tagger(rules=tmp_path / "rules.csv"), ("", "An ordinary thing")
    ruled = tagger.rules.apply([], text, "en")
    (tmp_path / "rules.csv").unlink()
    assert pickle.loads(pickle.dumps(tagger)).rules.apply([], text, "en") == ruled != []


def test_cuda_without_a_gpu_is_an_error():
    if Tagger().device == "cuda":
        pytest.skip("this machine has a GPU")
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        Tagger(device="cuda").load()


def test_a_damaged_model_is_refused(tmp_path):
    folder = shutil.copytree(locate("default"), tmp_path / "model")
    (folder / "words.onnx").write_bytes(b"")
    with pytest.raises(ModelError, match=r"words\.onnx is missing or damaged"):
        Tagger(folder).load()


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / MANIFEST).write_text(json.dumps({"format": 99, "kind": "bilstm", "languages": []}))
    with pytest.raises(ModelError, match="format 99"):
        Tagger(tmp_path)


def test_a_failed_save_leaves_the_earlier_model(tmp_path):
    output = tmp_path / "model"
    with saving(output, Manifest(kind="crf", languages=["en"])) as folder:
        (folder / CARD).write_text("first")
    with pytest.raises(KeyboardInterrupt), saving(output, Manifest(kind="crf", languages=["en"])):
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert (output / CARD).read_text() == "first"
