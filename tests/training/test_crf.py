"""Training a CRF, using it and scoring it."""

import json
import resource
import shutil

import pytest

from termdex.errors import InputError
from termdex.tagging.tagger import Tagger
from termdex.training.corpora import Corpus, Reading, read_corpora
from termdex.training.job import Job
from termdex.training.run import train_model
from tests.commands import termdex, write_lines
from tests.training.made_up import example, papers

UNSEEN = ("", "We study the elastic resonator in this work.")


def labels(model, text=UNSEEN):
    return [term.label for term in Tagger(model).find_terms([text], ["en"])[0]]


def train(data, output, holdout=0.1, **settings):
    return train_model("crf", read_corpora(data, Reading()), output, Job(say=print, **settings), holdout)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("data") / "papers.jsonl", papers(30))


@pytest.fixture(scope="module")
def model(data):
    done = termdex("train", "crf", data, "--output", data.parent / "model")
    assert done.returncode == 0, done.stderr
    assert "iteration 10" in done.stderr and "hard spans" in done.stdout
    return data.parent / "model"


def test_a_moved_model_finds_terms_that_it_never_saw(model, tmp_path):
    assert labels(shutil.copytree(model, tmp_path / "moved")) == ["elastic resonator"]


def test_the_card_tells_the_data_and_the_scores(model):
    card = (model / "README.md").read_text(encoding="utf-8")
    assert "`papers.jsonl`" in card and "held-out texts" in card and "OOV hard spans" in card


def test_a_paper_gets_the_same_terms_in_any_batch(model):
    tagger = Tagger(model)
    batch = tagger.find_terms([("Optical sensors", ""), ("Les capteurs", ""), UNSEEN], ["en", "fr", "en"])
    assert batch[1:] == [[], *tagger.find_terms([UNSEEN], ["en"])]


def test_the_same_seed_gives_the_same_model(data, model, tmp_path):
    train(data, tmp_path / "again")
    assert Tagger(tmp_path / "again").fingerprint == Tagger(model).fingerprint


def test_the_published_preset_keeps_crfsuites_defaults_and_carries_its_lexicon(data, tmp_path):
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("filter\t濾波器\nresonator\t共振器\n", encoding="utf-8")
    train(data, tmp_path / "model", preset="published", lexicons=[lexicon])
    lexicon.unlink()
    settings = json.loads((tmp_path / "model" / "manifest.json").read_text())["settings"]
    assert settings["crfsuite"] == {"en": {}} and not settings["frequency"] and not settings["unknown"]
    assert "K=器".encode() in (tmp_path / "model" / "en.crfsuite").read_bytes()
    assert labels(tmp_path / "model") == ["elastic resonator"]


def test_a_term_that_is_no_keyword_is_not_taught_as_a_non_term(tmp_path):
    extra = " We study the elastic resonator in this work."
    data = write_lines(tmp_path / "a.jsonl", [paper | {"abstract": paper["abstract"] + extra} for paper in papers(30)])
    train(data, tmp_path / "mended", holdout=0)
    train(data, tmp_path / "plain", holdout=0, unknown=False)
    assert (labels(tmp_path / "mended"), labels(tmp_path / "plain")) == (["elastic resonator"], [])


def test_tagged_brat_files_train_a_model_and_models_are_scored_side_by_side(data, model, tmp_path):
    assert termdex("tag", data, "--model", model, "--format", "brat", "--output", tmp_path / "brat").returncode == 0
    train(tmp_path / "brat", tmp_path / "second")
    done = termdex("evaluate", data, "--model", model, "--model", tmp_path / "second", "--k", "4", "--json")
    results = json.loads(done.stdout)
    assert [result["model"] for result in results] == [str(model), str(tmp_path / "second")]
    for result in results:
        scores = {score["measure"]: score for score in result["scores"]}
        assert scores["hard spans"]["f1"] == scores["keywords@4"]["f1"] == 100


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([example("a laser", "laser")] * 4, "too little data: 4 labelled mentions in 4 texts"),
        ([example("a laser", style="keywords", keywords=["optics"])] * 30, "no keyword was found in any of the 30"),
        ([example("a laser", style="keywords")] * 30, "no paper has keywords"),
        ([example(f"Laser {number}", "Laser", language="de") for number in range(30)], "none for de"),
    ],
)
def test_data_that_cannot_teach_is_refused(tmp_path, examples, message):
    with pytest.raises(InputError, match=message):
        train_model("crf", [Corpus("", examples)], tmp_path / "model", Job(say=print))
    assert not any(tmp_path.iterdir())


def test_a_failed_run_leaves_the_earlier_model(data, model, tmp_path):
    output = shutil.copytree(model, tmp_path / "model")
    done = termdex(
        *("train", "crf", data, "--output", output, "--seed", "1"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 1 and "too large" in done.stderr
    assert list(tmp_path.iterdir()) == [output]
    assert Tagger(output).fingerprint == Tagger(model).fingerprint
