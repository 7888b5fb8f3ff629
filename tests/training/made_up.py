"""Made-up papers whose terms are known."""

import random

from termdex.training.example import Example

_MODIFIERS = ["spectral", "stochastic", "acoustic", "thermal", "magnetic", "optical", "sparse", "ionic"]
_HEADS = ["filter", "lattice", "sensor", "polymer", "decoder", "membrane", "turbine", "estimator"]
_SENTENCES = [
    "We study the {} in this work.",
    "The results show that a {} is often better.",
    "It is not clear how the {} was used last year.",
]


def papers(count, seed=0):
    chance = random.Random(seed)
    made = []
    for number in range(count):
        terms = [f"{chance.choice(_MODIFIERS)} {chance.choice(_HEADS)}" for _ in range(4)]
        abstract = " ".join(sentence.format(term) for sentence, term in zip(_SENTENCES, terms[1:], strict=True))
        title = f"Notes on the {terms[0]}, part {number}"
        made.append({"id": f"p{number}", "title": title, "abstract": abstract, "keywords": terms, "language": "en"})
    return made


def example(text, *terms, **fields):
    """An English example in which the first place of each term is labelled."""
    spans = sorted((text.index(term), text.index(term) + len(term)) for term in terms)
    return Example(**{"id": text, "text": text, "language": "en", "spans": spans, "style": "brat"} | fields)
