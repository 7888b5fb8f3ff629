"""Each peer as an extractor that `termdex.training.evaluation` can score. A ranker gives its best 20 terms."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence

from termdex.training.evaluation import Extractor, Found
from termdex.training.example import Example

TOP = 20
SPACY_MODEL = "en_core_web_sm"


def yake() -> Extractor:
    from yake import KeywordExtractor

    ranker = KeywordExtractor(lan="en", top=TOP)
    return lambda examples: [Found([term for term, _ in ranker.extract_keywords(e.text)]) for e in examples]


def noun_chunks() -> Extractor:
    """Every noun chunk, less the stop words that open it, the commonest first."""
    import spacy

    nlp = spacy.load(SPACY_MODEL, exclude=["ner", "lemmatizer"])

    def chunks(document: spacy.tokens.Doc) -> Found:
        counts: Counter[str] = Counter()
        for chunk in document.noun_chunks:
            if words := [word for word in chunk if not (word.is_stop or word.is_punct or word.is_space)]:
                counts[document[words[0].i : chunk.end].text.lower()] += 1
        return Found([term for term, _ in counts.most_common()])

    return lambda examples: [chunks(document) for document in nlp.pipe(e.text for e in examples)]


def keybert() -> Extractor:
    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer

    ranker = KeyBERT(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"))

    def extract(examples: Sequence[Example]) -> list[Found]:
        ranked = ranker.extract_keywords([e.text for e in examples], keyphrase_ngram_range=(1, 2), top_n=TOP)
        return [Found([term for term, _ in terms]) for terms in (ranked if len(examples) > 1 else [ranked])]

    return extract


def jate() -> Extractor:
    """C-value within each text, like the other peers. A form that the text has is scored, not JATE's lemmas."""
    from jate import extract
    from jate.nlp.spacy_backend import SpacyBackend

    warnings.filterwarnings("ignore", "CValue is a corpus-level")
    backend = SpacyBackend(SPACY_MODEL)
    return lambda examples: [
        Found([min(term.surface_forms, default=term.string) for term in extract(e.text, nlp_backend=backend)][:TOP])
        for e in examples
    ]


PEERS: dict[str, Callable[[], Extractor]] = {"YAKE": yake, "spaCy": noun_chunks, "KeyBERT": keybert, "JATE": jate}
