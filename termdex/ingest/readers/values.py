"""From a field's value, in whatever shape a format gives it, to text, names, lists and years."""

import html
import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from termdex.ingest.cleaning import clean
from termdex.ingest.cleaning.edits import PARAGRAPH

_NAME_KEYS = ("display_name", "name", "literal", "fullName", "full_name", "text", "value", "category", "key", "raw")
_YEAR = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)(?:\d{4})?(?!\d)")
# A spreadsheet's date that lost its format.
_DAY_NUMBER = re.compile(r"[2-4]\d{4}")
_DAY_ZERO = date(1899, 12, 30)
_SEPARATOR = re.compile(r"[;|]")
_AND = re.compile(r"\{[^{}]*\}|,?\s(?:and|AND|&)\s")
_INITIALS = re.compile(r" (?:[A-Z][.-]*){1,4}$|^(?:[A-Z]\.[ -]?)+\w")
_TYPES = {
    "article": "articlejournal j jour journalarticle researcharticle ejour",
    "book": "b monograph editedbook",
    "chapter": "bookchapter booksection chap inbook incollection",
    "conference paper": "conf conference conferencepaper cpaper inproceedings paperconference proceedingsarticle "
    "proceedingspaper",
    "preprint": "postedcontent",
    "report": "rprt techreport",
    "thesis": "dissertation doctoralthesis masterthesis mastersthesis phdthesis thes",
}
_TYPE_OF = {spelling: name for name, spellings in _TYPES.items() for spelling in spellings.split()}
_PLAIN = re.compile(r"(?: ?[A-Za-z\d,.()/*'À-ÿ]++-?)++")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", name).casefold()


def texts(value: Any) -> list[str]:
    """The pieces of text in a value. An object stands for its name."""
    if isinstance(value, str):
        return [value] if value.strip() else []
    if isinstance(value, list):
        return [text for item in value for text in texts(item)]
    if isinstance(value, dict):
        if family := texts(value.get("family") or value.get("last_name")):
            family = texts(value.get("non-dropping-particle")) + family
            return [", ".join([" ".join(family), *texts(value.get("given") or value.get("first_name"))])]
        return texts(value.get("date-parts") or next(filter(None, map(value.get, _NAME_KEYS)), None))
    return [] if value is None or isinstance(value, bool) else [str(value)]


def line(text: str) -> str:
    """A name, keyword or venue, cleaned and on one line."""
    return text.strip() if _PLAIN.fullmatch(text) else clean(text).replace(PARAGRAPH, " ")


def year(values: list[str]) -> int | None:
    text = " ".join(values)
    if _DAY_NUMBER.fullmatch(text):
        return (_DAY_ZERO + timedelta(int(text))).year
    match = _YEAR.search(text)
    return int(match[1]) if match else None


def kind(text: str) -> str:
    """A paper's type, with the common ones in one spelling."""
    text = text.rpartition("/")[2]
    return _TYPE_OF.get(plain(text)) or line(text).lower()


def items(values: list[str]) -> list[str]:
    """Clean keywords or categories, each once, from values that may each hold several."""
    pieces = _SEPARATOR.split(";".join(map(line, values)))
    return list(dict.fromkeys(filter(None, map(str.strip, pieces))))


def split_keywords(text: str) -> list[str]:
    """The keywords in one cell or field, where a line break is no separator and a comma may be."""
    text = line(text)
    return [text] if ";" in text or "|" in text else text.split(",")


def split_names(text: str) -> list[str]:
    """The authors in one cell or field."""
    text = " ".join(html.unescape(text).split())
    if _SEPARATOR.search(text):
        return _SEPARATOR.split(text)
    # Braces protect the "and" in an organisation's name.
    names = _AND.sub(lambda match: match[0] if match[0][0] == "{" else "\n", text).split("\n")
    return [name for part in names for name in _split_at_commas(part)]


def _split_at_commas(text: str) -> list[str]:
    """Split "Author A, Author B", but not "van Author, Anna Maria"."""
    names = [name.strip() for name in text.split(",")]
    if "{" not in text and all(" " in name for name in names) and (len(names) > 2 or all(map(_INITIALS.search, names))):
        return names if "." in names[0] else [name.rstrip(".") for name in names]
    return [text]


def full_title(title: str, subtitle: str) -> str:
    return f"{title}: {subtitle}" if title and subtitle not in title else title or subtitle
