"""ACL RD-TEC 2.0: an XML file for each abstract and annotator, with `term` elements in its sentences."""

from pathlib import Path
from xml.etree import ElementTree

from termdex.errors import InputError
from termdex.training.corpora.files import files_under, read_text
from termdex.training.example import Example, Span


def annotated_files(path: Path) -> list[Path]:
    """The release also holds the abstracts without labels, and second copies of those that both annotators did."""
    files = [file for file in files_under(path, ".xml") if _is_annotated(file)]
    return [file for file in files if any(part.startswith("annotator") for part in file.parts)] or files


def _is_annotated(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(100_000)
    return b"<Paper" in head and b"<term" in head


def read_abstract(file: Path) -> Example:
    """Titles were not labelled, so they are left out."""
    try:
        paper = ElementTree.fromstring(read_text(file))
    except ElementTree.ParseError as error:
        raise InputError(f"{file} is not well-formed XML: {error}") from error
    text = ""
    spans: list[Span] = []
    for sentence in paper.iter("S"):
        text = _append(text.rstrip() + " " if text else "", sentence, spans)
    abstract = paper.get("acl-id", file.stem)
    annotator = next((part for part in file.parts if part.startswith("annotator")), file.parent.name)
    return Example(
        id=f"{abstract}:{annotator}", text=text, language="en", spans=sorted(set(spans)), style="rdtec", group=abstract
    )


def _append(text: str, element: ElementTree.Element, spans: list[Span]) -> str:
    start = len(text)
    text += element.text or ""
    for child in element:
        text = _append(text, child, spans) + (child.tail or "")
    if element.tag == "term" and (term := text[start:].strip()):
        start = text.index(term, start)
        spans.append((start, start + len(term)))
    return text
