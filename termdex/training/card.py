"""A model's card: what it was trained on, and how it scored."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import msgspec

from termdex.tagging.manifest import CARD, Manifest
from termdex.training.evaluation import Score
from termdex.training.example import Example
from termdex.training.scoring import plain, quoted

KNOWN_TERMS = "known-terms.json"
SCORE_HEADER = ("Precision", "Recall", "F1", "95% interval")

_STYLES = {
    "keywords": "matches of each paper's keywords",
    "list": "matches of a term list",
    "acter": "ACTER (Rigouts Terryn, Hoste and Lefever; CC BY-NC-SA 4.0)",
    "rdtec": "ACL RD-TEC 2.0 (QasemiZadeh and Schumann; CC BY-NC-SA 4.0)",
    "coastterm": "CoastTerm (Delaunay and others; CC BY-NC-SA 4.0)",
    "brat": "brat annotations",
    "iob": "IOB labels",
}


def write_card(
    folder: Path,
    manifest: Manifest,
    examples: Sequence[Example],
    sources: Sequence[str],
    scores: Mapping[str, Sequence[Score]],
    notes: str = "",
) -> None:
    """`scores` is keyed by what was scored; `notes` is Markdown for the end of the card."""
    texts = Counter((example.style, example.language) for example in examples)
    data = []
    for (style, language), count in sorted(texts.items()):
        part = [example for example in examples if (example.style, example.language) == (style, language)]
        words, mentions = sum(len(e.text.split()) for e in part), sum(len(e.spans) for e in part)
        data.append([_STYLES.get(style, style), language, f"{count:,}", f"{words:,}", f"{mentions:,}"])
    sections = [
        f"# A termdex {manifest.kind} model",
        f"Finds technical terms in: {', '.join(manifest.languages)}. Trained by termdex {version('termdex')}. "
        f"Licence: {manifest.licence or 'that of its training data'}.",
        "## Training data",
        f"Read from: {', '.join(f'`{source}`' for source in sources)}.",
        markdown_table(["Labels", "Language", "Texts", "Words", "Mentions"], data),
        "## Scores",
        *(f"{name}:\n\n{score_table(rows)}" for name, rows in scores.items()),
        "" if scores else "No texts were held out, so this model has no scores.",
        "## Settings",
        f"```json\n{msgspec.json.format(msgspec.json.encode(manifest.settings)).decode()}\n```",
        notes,
    ]
    (folder / CARD).write_text("\n\n".join(filter(None, sections)) + "\n", encoding="utf-8")


def score_table(scores: Iterable[Score]) -> str:
    return markdown_table(["Measure", *SCORE_HEADER], ([score.measure, *score_cells(score)] for score in scores))


def score_cells(score: Score) -> list[str]:
    low, high = score.interval
    return [f"{score.precision:.1f}", f"{score.recall:.1f}", f"{score.f1:.1f}", f"{low:.1f}–{high:.1f}"]


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Padded, so that it also reads well in a terminal."""
    body = list(rows)
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    lines = (map(str.ljust, row, widths) for row in (header, ["-" * width for width in widths], *body))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def known_terms(examples: Iterable[Example]) -> set[str]:
    """The keywords and labelled terms of the training texts. Any other term is out of vocabulary (OOV)."""
    return {plain(term) for example in examples for term in (*example.keywords, *quoted(example.text, example.spans))}


def write_known_terms(folder: Path, terms: set[str]) -> None:
    (folder / KNOWN_TERMS).write_bytes(msgspec.json.encode(sorted(terms)))


def read_known_terms(folder: Path) -> set[str] | None:
    path = folder / KNOWN_TERMS
    return msgspec.json.decode(path.read_bytes(), type=set[str]) if path.is_file() else None
