"""Entities, ligatures, invisible characters and white space."""

import html
import re
import unicodedata
from html.entities import html5

from termdex.ingest.cleaning.edits import PARAGRAPH, Edit

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_LIGATURE_OR_ACCENT = re.compile("[\u0132\u0133\u0300-\u036f\ufb00-\ufb06]")
_ACCENTS = re.compile("[\u0300-\u036f]{1,8}")
_INVISIBLE = re.compile(
    "\xad(?:[ \r]?\n *)?|"
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
# Control characters part words. Those past 127 are Windows-1252's dashes and quotes, once read as Latin-1.
_CONTROLS = {chr(code): bytes([code]).decode("cp1252", "ignore") if code > 127 else " " for code in range(160)}
# Every run of white space but the single space.
_GAP = re.compile(r"\s(?:\s++|(?<! ))")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r\r|[\u2029\f]")
_HEADING = re.compile(
    r"(?:\A|(?<=\n))(?:[A-Z][A-Z ,&/]{2,40}|Background|Introduction|Objectives?|Aims?|Purpose|Methods?|Results?"
    r"|Findings|Discussion|Conclusions?):?\Z"
)
_WORD_AFTER_HYPHEN = re.compile(r"(?!(?:and|or|to|et|ou|en)\b)\w")


def entities(text: str) -> list[Edit]:
    if "&" not in text:
        return []
    return [(*match.span(), _entity(match)) for match in _ENTITY.finditer(text) if _entity(match) != match[0]]


def _entity(match: re.Match[str]) -> str:
    name = match[1]
    return html.unescape("&" + name) if name[0] == "#" else html5.get(name, "&" + name)


def invisibles(text: str) -> list[Edit]:
    if text.isprintable():
        return []
    return [(*match.span(), _CONTROLS.get(match[0], "")) for match in _INVISIBLE.finditer(text)]


def letters(text: str) -> list[Edit]:
    """Split ligatures and join accents to their letters. Full NFKC would also turn 10⁵ into 105."""
    if text.isascii():
        return []
    edits: list[Edit] = []
    done = 0
    for match in _LIGATURE_OR_ACCENT.finditer(text):
        start, end = match.span()
        if accents := _ACCENTS.match(text, start):
            start, end = start - 1, accents.end()
        normal = unicodedata.normalize("NFC" if accents else "NFKC", text[start:end])
        if start >= done and normal != text[start:end]:
            edits.append((start, end, normal))
            done = end
    return edits


def spaces(text: str) -> list[Edit]:
    """Leave single spaces between words, and a blank line between paragraphs."""
    if text.isprintable() and "  " not in text and text[:1] != " " != text[-1:]:
        return []
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    edits = [(0, first, "")] if first else []
    for match in _GAP.finditer(text, first, last):
        if match[0] != PARAGRAPH:
            edits.append((*match.span(), _gap(text, *match.span())))
    if first < last < len(text):
        edits.append((last, len(text), ""))
    return edits


def _gap(text: str, start: int, end: int) -> str:
    gap = text[start:end].replace("\r\n", "\n")
    if _BLANK_LINE.search(gap):
        return PARAGRAPH
    if "\n" not in gap:
        return " "
    before = text[start - 1]
    # arXiv starts a paragraph with an indented line.
    is_indented = gap == "\n  " and before in ".!?"
    if text[end].isupper() and (is_indented or _HEADING.search(text, max(0, start - 42), start)):
        return PARAGRAPH
    if before == "-" and text[start - 2 : start - 1].isalnum() and _WORD_AFTER_HYPHEN.match(text, end):
        return ""
    return " "
