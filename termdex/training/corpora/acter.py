"""ACTER: LANGUAGE/DOMAIN/annotated, with raw texts, IOB labels and term lists."""

from collections.abc import Iterator
from pathlib import Path

from termdex.errors import InputError
from termdex.tagging.tokens import tokenize
from termdex.training.corpora import iob
from termdex.training.corpora.files import read_text
from termdex.training.example import Example, Span

TEST_DOMAIN = "htfl"
# The IOB tokens differ from the raw text here and there; a token is looked for this far ahead.
_REACH = 200


def domains(path: Path) -> list[Path]:
    """The domain folders at or below a path. The test domain is read only when it is named itself."""
    if (path / "annotated" / "texts").is_dir():
        return [path.resolve()]
    found = (texts.parents[1] for depth in ("*", "*/*") for texts in path.resolve().glob(f"{depth}/annotated/texts"))
    return sorted(domain for domain in found if domain.name != TEST_DOMAIN)


def term_list(domain: Path, *, named_entities: bool = True) -> set[str]:
    """A domain's terms, in lower case."""
    name = f"{domain.name}_{domain.parent.name}_terms{'_nes' if named_entities else ''}.tsv"
    lines = read_text(domain / "annotated" / "annotations" / "unique_annotation_lists" / name).split("\n")
    return {line.split("\t")[0].strip().lower() for line in lines if line.strip()}


def read_domain(domain: Path) -> Iterator[Example]:
    terms = term_list(domain)
    labels = domain / "annotated/annotations/sequential_annotations/iob_annotations/with_named_entities"
    for file in sorted((domain / "annotated" / "texts").glob("*.txt")):
        text = read_text(file)
        rows = [row for part in iob.read_documents(labels / f"{file.stem}_seq_terms_nes.tsv") for row in part]
        outer = _align(rows, text, file)
        spans = sorted({*outer, *_nested(text, outer, terms)})
        yield Example(
            id=file.stem, text=text, language=domain.parent.name, spans=spans, style="acter", group=domain.name
        )


def _align(rows: list[iob.Row], text: str, file: Path) -> list[Span]:
    found, places = [], []
    position = 0
    for token, label in rows:
        start = text.find(token, position, position + len(token) + _REACH)
        if start >= 0:
            position = start + len(token)
            found.append((token, label))
            places.append((start, position))
    if len(found) < 0.95 * len(rows):
        raise InputError(f"{file} is not the text that its IOB file labels")
    return iob.spans_of(found, places)


def _nested(text: str, outer: list[Span], terms: set[str]) -> Iterator[Span]:
    """The IOB files label only the longest span; the term list also has the terms inside it."""
    tokens = tokenize([text[start:end] for start, end in outer])
    starts, ends, bounds = tokens.starts.tolist(), tokens.ends.tolist(), tokens.texts.tolist()
    for (offset, _), first, stop in zip(outer, bounds, bounds[1:], strict=False):
        for left in range(first, stop):
            for right in range(left, stop):
                start, end = offset + starts[left], offset + ends[right]
                if text[start:end].lower() in terms:
                    yield start, end
