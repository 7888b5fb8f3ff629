"""JATS and HTML tags. An XML parser will not do: "p <0.05" and "<x>" are text, and tags are often left open."""

# ruff: noqa: SIM905

import re

from termdex.ingest.cleaning.edits import PARAGRAPH, Edit
from termdex.ingest.cleaning.mathml import formula_text

_TAG = re.compile(
    r"""<(?:
        (?P<closing>/)?(?P<prefix>[A-Za-z]\w{0,20}+:)?(?P<name>[A-Za-z][\w-]{0,40}+)
        (?P<attributes>(?:\s++[A-Za-z][\w:.-]*+\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?<==)[^\s"'<>]++))*+)\s*+(?P<empty>/)?>
      | !--[^<]*?-->
      | \?[A-Za-z][^<>]*\?>
      | !\[CDATA\[(?P<data>(?:[^<]|<(?!!))*?)\]\]>
    )""",
    re.VERBOSE,
)
_BLOCKS = frozenset(
    "abstract abstracttext blockquote body br break caption dd def-item disp-quote div dl dt h1 h2 h3 h4 h5 h6 hr html "
    "li list list-item ol p para sec section section-title simple-para st table title tr trans-abstract ul".split()
)
_SEPARATE = frozenset("def disp-formula graphic img label td term th".split())
_INLINE = frozenset("bold em font inf italic sc scp span strong sub sup underline".split())
_FORMULAS = frozenset(("alternatives", "math", "tex-math"))
_UNREAD = frozenset(("object-id", "script", "style"))
_TOP_HEADING = re.compile(r"\s*(?:abstract|summary|résumé|samenvatting)[\s.:]*</", re.IGNORECASE)
_EXPONENT = re.compile(r"\s*[-+−–]?\d")


def tags(text: str) -> list[Edit]:
    if "<" not in text or ">" not in text:
        return []
    found = list(_TAG.finditer(text))
    closers = _closers(found)
    edits: list[Edit] = []
    done = 0
    at_top = True
    for tag in found:
        start, end = tag.span()
        if start < done:
            continue
        at_top = at_top and not text[done:start].strip()
        name = (tag["name"] or "").lower()
        closer = closers.get(start)
        if not name:
            replacement = tag["data"] or ""
        elif closer and name in _FORMULAS:
            end = closer.end()
            replacement = formula_text(text[start:end])
        elif closer and (name in _UNREAD or (at_top and name in _BLOCKS and _is_top_heading(tag, closer))):
            end, replacement = closer.end(), " "
        elif closer or _is_markup(tag, name):
            replacement = _stand_in(tag, name)
        else:
            continue
        edits.append((start, end, replacement))
        done = end
    return edits


def _closers(found: list[re.Match[str]]) -> dict[int, re.Match[str]]:
    """The closing tag of each element that has one, by where the element starts."""
    closers = {}
    opened: dict[str, list[int]] = {}
    for tag in found:
        starts = opened.setdefault((tag["name"] or "").lower(), [])
        if not tag["closing"] and not tag["empty"]:
            starts.append(tag.start())
        elif tag["closing"] and starts:
            closers[starts.pop()] = tag
    return closers


def _is_top_heading(tag: re.Match[str], closer: re.Match[str]) -> bool:
    heading = _TOP_HEADING.match(tag.string, tag.end())
    return bool(
        heading and heading.end() == closer.start() + 2 and tag.string[closer.end() : closer.end() + 200].strip()
    )


def _is_markup(tag: re.Match[str], name: str) -> bool:
    """Whether a tag that is never closed is still a tag, rather than a mean like <p> or a pair of inequalities."""
    if tag["closing"] or tag["empty"] or tag["prefix"] or '"' in tag["attributes"]:
        return True
    if name == "p":
        return tag.string[max(0, tag.start() - 3) : tag.start()].rstrip()[-1:] in ".>:"
    return name in _BLOCKS or name in _INLINE or name in _SEPARATE


def _stand_in(tag: re.Match[str], name: str) -> str:
    if name in _BLOCKS:
        return PARAGRAPH
    if name in _SEPARATE:
        return " "
    before = tag.string[tag.start() - 1 : tag.start()]
    if tag["closing"]:
        # A bold heading run into its text: "<b>Methods:</b>We".
        return " " if before == ":" and tag.string[tag.end() : tag.end() + 1].isalpha() else ""
    if name == "sup" and before.isdigit() and _EXPONENT.match(tag.string, tag.end()):
        return "^"
    return " " if name == "xref" and before.isalnum() else ""
