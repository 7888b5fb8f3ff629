"""The whole recipe, on a tiny transformer that has XLM-R's tokenizer and random weights."""

import shutil

import numpy as np
import pytest
from transformers import AutoModel, XLMRobertaConfig, set_seed
from transformers.utils.hub import cached_file

from termdex.errors import InputError
from termdex.tagging.tagger import Tagger
from termdex.training import lexicon, recipe
from termdex.training.corpora import Corpus, Reading, read_corpora
from termdex.training.job import Job
from termdex.training.run import train_model
from termdex.training.targets import glossary_marks, span_marks, tokens_of
from termdex.training.transformer import DEFAULT_BASE
from tests.commands import write_lines
from tests.training.made_up import example, papers


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    set_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    AutoModel.from_config(XLMRobertaConfig(vocab_size=250_002, max_position_embeddings=514, **sizes)).save_pretrained(
        folder
    )
    for name in ("tokenizer.json", "sentencepiece.bpe.model"):
        shutil.copy(cached_file(DEFAULT_BASE, name), folder)
    return str(folder)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    return read_corpora(write_lines(tmp_path_factory.mktemp("data") / "papers.jsonl", papers(300)), Reading())


def keys(model):
    return [
        term.key for term in Tagger(model).find_terms([("", "We study the ionic decoder in this work.")], ["en"])[0]
    ]


def test_a_teacher_tags(base, corpora, tmp_path):
    train_model("teacher", corpora, tmp_path / "teacher", Job(say=print, start=base, epochs=8))
    assert "ionic decoder" in keys(tmp_path / "teacher")


def test_the_recipe_resumes_and_gives_a_student_that_tags(base, corpora, tmp_path, monkeypatch):
    monkeypatch.setattr(lexicon, "_SOURCE", base)
    examples, said = corpora[0].examples, []

    def run(say, seed=0):
        job = Job(
            say=say,
            folder=tmp_path / "work",
            examples=examples[20:],
            held_out=examples[:20],
            start=base,
            epochs=12,
            seed=seed,
        )
        recipe.run_recipe(job, ["made-up papers"], [Corpus("held-out papers", examples[:20])], {}, tmp_path / "student")

    def interrupt(message):
        if message.startswith("Epoch 3 "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(interrupt)
    run(said.append)
    assert said[0].startswith("Epoch 3 ")
    assert "ionic decoder" in keys(tmp_path / "student")
    assert "ionic decoder" in keys(tmp_path / "work" / "teacher")
    with pytest.raises(InputError, match="other data"):
        run(print, seed=1)


def test_the_glossary_spreads_keywords_but_not_words_that_are_rarely_one():
    examples = [example("a lattice study", "lattice", "study"), example("the lattice"), *[example("a study")] * 30]
    tokens = tokens_of(examples)
    marks = glossary_marks(tokens, span_marks(tokens, [each.spans for each in examples]))
    assert [tokens.words[first] for first in np.nonzero(marks)[1]] == ["lattice", "lattice"]
