"""Trains NLTK's perceptron on a spaCy model's tags: python scripts/pos_taggers.py SPACY_MODEL TEXT_FILE."""

import random
import sys
from itertools import pairwise
from pathlib import Path

import spacy
from nltk.tag import PerceptronTagger

from termdex.tagging.crf_features import Resources
from termdex.tagging.tokens import tokenize
from termdex.training.pos import shipped_tagger

# The CRF names the word classes that may be terms by their Penn tags, which the French and Dutch models lack.
_PENN = {"NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "ADV": "RB", "NUM": "CD", "X": "FW"}
# Dropping the smaller weights halves the file.
_SMALLEST_WEIGHT = 0.5


def _tag(token: "spacy.tokens.Token") -> str:
    if token.lang_ == "en":
        return str(token.tag_)
    if "VerbForm=Part" in token.morph and token.pos_ == "VERB":
        return "VBG" if "Tense=Pres" in token.morph or "od" in token.tag_.split("|") else "VBN"
    return _PENN.get(token.pos_, str(token.pos_))


def main(model: str, text_file: str) -> None:
    nlp = spacy.load(model, exclude=["parser", "ner", "lemmatizer", "senter"])
    tokens = tokenize(Path(text_file).read_text(encoding="utf-8").split("\n"))
    spacy_sentences = []
    for first, stop in pairwise(tokens.sentences.tolist()):
        spaces = [*(tokens.starts[first + 1 : stop] > tokens.ends[first : stop - 1]).tolist(), False]
        spacy_sentences.append(spacy.tokens.Doc(nlp.vocab, words=tokens.words[first:stop], spaces=spaces))
    sentences = [[(token.text, _tag(token)) for token in doc] for doc in nlp.pipe(spacy_sentences)]
    cut = len(sentences) * 19 // 20

    random.seed(0)
    tagger = PerceptronTagger(load=False)
    tagger.train(sentences[:cut], nr_iter=4)
    weights, known, classes = tagger.encode_json_obj()
    large = {
        feature: kept
        for feature, by_tag in weights.items()
        if (kept := {tag: round(weight, 1) for tag, weight in by_tag.items() if abs(weight) >= _SMALLEST_WEIGHT})
    }
    parameters = (large, known, sorted(classes))
    Resources(parameters).save(shipped_tagger(nlp.lang))
    agreement = PerceptronTagger.decode_json_obj(parameters).accuracy(sentences[cut:])
    print(f"{nlp.lang}: {len(tokens.words):,} tokens; agrees with {model} on {agreement:.1%} of the last twentieth")


if __name__ == "__main__":
    main(*sys.argv[1:])
