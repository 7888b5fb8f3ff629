"""Makes a paper of a record's named fields. Each format only says which of its names mean what."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from termdex.errors import InputError
from termdex.ingest.cleaning import is_placeholder
from termdex.ingest.cleaning.edits import PARAGRAPH
from termdex.ingest.identity import identifier, identify
from termdex.ingest.readers import values
from termdex.ingest.readers.limits import MAX_ID_BYTES
from termdex.paper import TEXT_FIELDS, Paper
from termdex.tagging.language import language_code, language_of

SCHEMES = ("doi", "pmid", "arxiv", "pmcid", "openalex", "scopus", "s2")
FIELDS = (
    *("id", "title", "abstract", "language", "year", "authors", "categories", "keywords", "venue", "type", "url"),
    *("article_language", "identifiers", *SCHEMES),
)

# For each of FIELDS, the names that it goes by, best first and separated by commas. A dot steps into an object.
Names = Mapping[str, str]
# A key, and the steps from its value to the field.
_Place = tuple[str, list[str]]
# A name as one key, and as a key with steps.
_Spelling = tuple[str, str, list[str]]
_NO_AUTHOR = ("", "others", "[Anonymous]", "[No author name available]")
_SPLITTERS = {"authors": values.split_names, "keywords": values.split_keywords}


class Layout:
    """Where the fields are in records that have these keys. Names match whatever their case and punctuation."""

    def __init__(self, keys: Iterable[str], names: Names, columns: Mapping[str, str]) -> None:
        by_name = {values.plain(key): key for key in reversed(list(keys))}
        # A column that the user names for one field is not also the usual place of another.
        taken = set(map(values.plain, columns.values()))
        free = {name: key for name, key in by_name.items() if name not in taken}
        self.places: dict[str, list[_Place]] = {}
        for field in FIELDS:
            named = _find([_spelling(columns[field])], by_name) if field in columns else []
            if places := named or _find(_spellings(names.get(field, "")), free):
                self.places[field] = places

    @property
    def has_text(self) -> bool:
        return any(field in self.places for field in TEXT_FIELDS)

    def paper(self, record: Mapping[str, Any]) -> Paper:
        """The first name with a value fills each field, and what fills none is kept in `extra`."""
        found: dict[str, list[str]] = {}
        extra = dict(record)
        for field, places in self.places.items():
            for key, path in places:
                value = _follow(record.get(key), path) if path else record.get(key)
                if texts := _texts(field, value):
                    found.setdefault(field, []).extend(texts)
                if not path and (texts or not value) and field != "identifiers":
                    extra.pop(key, None)
                if texts and field != "identifiers":
                    break
        return make_paper(found, extra)


def _spelling(name: str) -> _Spelling:
    first, *path = name.split(".")
    return values.plain(name), values.plain(first), path


@cache
def _spellings(names: str) -> list[_Spelling]:
    return [_spelling(name) for name in names.split(", ") if name]


def _find(spellings: list[_Spelling], keys: dict[str, str]) -> list[_Place]:
    return [
        (keys[whole], []) if whole in keys else (keys[first], path)
        for whole, first, path in spellings
        if whole in keys or first in keys
    ]


def _follow(value: Any, path: list[str]) -> Any:
    if not path:
        return value
    if isinstance(value, list):
        return [_follow(item, path) for item in value]
    return _follow(value.get(path[0]), path[1:]) if isinstance(value, dict) else None


def _texts(field: str, value: Any) -> list[str]:
    texts = values.texts(value)
    if field in TEXT_FIELDS and value and not isinstance(value, str | list) and not (texts and isinstance(value, dict)):
        raise InputError(f"the {field} must be text, not {str(value)[:60]}")
    if texts and field in _SPLITTERS and isinstance(value, str):
        return _SPLITTERS[field](value)
    if field in SCHEMES:
        return [one for text in texts if (one := identifier(text, field))]
    return [] if field == "year" and not values.year(texts) else texts


def make_paper(found: Mapping[str, list[str]], extra: dict[str, Any]) -> Paper:
    """A paper from the texts found for each of FIELDS. Title and abstract stay raw; the rest is cleaned here."""
    first = {field: texts[0] for field, texts in found.items() if texts}
    paper = Paper(
        id=first.get("id", "").strip(),
        title=first.get("title", ""),
        abstract=PARAGRAPH.join(found.get("abstract", ())),
        language=first.get("language", first.get("article_language", "")).partition(";")[0].strip(),
        year=values.year(found.get("year", [])),
        authors=[name for name in map(values.line, found.get("authors", ())) if name not in _NO_AUTHOR],
        categories=values.items(found.get("categories", [])),
        keywords=values.items(found.get("keywords", [])),
        venue=values.line(first.get("venue", "")),
        type=values.kind(first.get("type", "")),
        url="".join(first.get("url", "").split()[:1]),
        extra=extra,
    )
    # Databases give the language of the article, and an English abstract whatever that is.
    foreign = "language" not in first and language_code(paper.language) not in ("", "en")
    if foreign and language_of("", paper.abstract or paper.title) == "en":
        paper.extra["article_language"], paper.language = paper.language, "en"
    identifiers = [identifier(text, scheme) for scheme in SCHEMES for text in found.get(scheme, ())[:1]]
    identifiers += map(identifier, found.get("identifiers", ()))
    # An address is weaker evidence: a chapter's may be its book's.
    if not any(identifiers) or (not any(one.startswith("doi:") for one in identifiers) and "doi.org/" in paper.url):
        identifiers.append(identifier(paper.url))
    return finish(paper, identifiers)


def finish(paper: Paper, identifiers: list[str]) -> Paper:
    """Check that a paper can be stored, and give it its id."""
    if is_placeholder(paper.abstract):
        paper.abstract = ""
    if not paper.abstract and not paper.title.strip():
        raise InputError("the record has no title and no abstract")
    identify(paper, identifiers)
    if len(paper.id.encode(errors="replace")) > MAX_ID_BYTES:
        raise InputError(f"the id is longer than the limit of {MAX_ID_BYTES} bytes")
    return paper
