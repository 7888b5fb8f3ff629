"""Another application's index, read through the fields that `attach` noted."""

import re
from typing import Any

import msgspec

from termdex.paper import Paper
from termdex.store.cluster.connection import decode
from termdex.store.cluster.hits import Hit
from termdex.store.cluster.layout import TAG_FIELDS, TITLE_BOOST, Json, Layout, match_phrase
from termdex.store.cluster.owners_mapping import countable, mapped
from termdex.store.cluster.tags import Tags, TextFields, restore, tags_of, text_hash, values_at
from termdex.store.reader import shown

_NUMBERS = ("short", "integer", "long")
_DATES = ("date", "date_nanos")
_YEAR = re.compile(r"(?<!\d)\d{4}(?=\d{4}$|\D|$)")


class Fields(TextFields):
    """The owner's fields: those that are tagged, and those that are only shown, filtered on and counted."""

    year: str = ""
    authors: str = ""
    categories: str = ""
    venue: str = ""
    url: str = ""

    def paths(self, *parts: str) -> list[str]:
        """The paths of these parts of a paper, or of all."""
        given = [getattr(self, part) for part in parts or self.__struct_fields__]
        return [path for paths in given for path in ([paths] if isinstance(paths, str) else paths) if path]


class AttachedLayout(Layout):
    def __init__(self, note: Json, mappings: list[Json]) -> None:
        self.owners = owners = msgspec.convert(note["fields"], Fields)
        self.ignores_versions = note.get("ignore_versions", False)
        self.source = [*owners.paths(), "termdex", "termdex.*"]
        paths = {**TAG_FIELDS, "authors": owners.authors, "categories": owners.categories, "venue": owners.venue}
        fields = {name: countable(mappings, path)[0] for name, path in paths.items()}
        fields["year"], kind = countable(mappings, owners.year, (*_NUMBERS, *_DATES, "keyword"))
        self.year_is_date = kind in _DATES
        self.fields = {name: field for name, field in fields.items() if field}
        self._text: dict[str, list[str]] = {}
        for path in owners.paths("title", "abstract"):
            field, nested = mapped(mappings[0], path)
            if field.get("index", True):
                boost = TITLE_BOOST if path in owners.paths("title") else 1
                self._text.setdefault(nested, []).append(f"{path}^{boost}")

    def phrase(self, text: str) -> Json:
        queries = []
        for nested, fields in self._text.items():
            query = match_phrase(text, fields)
            queries.append({"nested": {"path": nested, "query": query, "ignore_unmapped": True}} if nested else query)
        return {"bool": {"should": queries}} if queries else {"match_none": {}}

    def named(self, identifier: str) -> Json:
        return {"ids": {"values": [identifier]}}

    def paper(self, hit: Hit) -> Paper:
        paper, declared = self._read(hit)
        paper.language = paper.language or declared
        return shown(paper)

    def to_tag(self, hit: Hit) -> Paper:
        """With the owner's language, so that a correction of it counts as an edit."""
        from termdex.tagging.language import language_code

        paper, declared = self._read(hit)
        if language_code(declared) not in ("", paper.language):
            paper.tagged_with = ""
        paper.language = declared
        return paper

    def update(self, paper: Paper) -> Json:
        return {"termdex": tags_of(paper)}

    def objection(self, hit: Hit) -> str:
        if is_externally_versioned(hit) and not self.ignores_versions:
            return "its version is set by its owner (external versioning), and an update would raise it"
        if _tags(decode(hit.source, Any)) is None:
            return "it has a field `termdex` that termdex did not write"
        return ""

    def _read(self, hit: Hit) -> tuple[Paper, str]:
        """The paper, without its terms if the text has been edited since, and the language that it declares.

        Other fields are left out, and are not even fetched: they may be private.
        """
        source, owners = decode(hit.source, Any), self.owners
        paper = owners.paper(source)
        declared, paper.language, paper.id = paper.language, "", hit.id
        paper.authors, paper.categories = (values_at(source, owners.paths(part)) for part in ("authors", "categories"))
        year, paper.venue, paper.url = (
            next(iter(values_at(source, owners.paths(part))), "") for part in ("year", "venue", "url")
        )
        paper.year = year_in(year)
        if (tags := _tags(source)) and tags.text_hash == text_hash(paper):
            paper.language = tags.language
            restore(paper, tags.terms, tags.model_terms, tags.tagged_with)
        return paper, declared


def is_externally_versioned(hit: Hit) -> bool:
    """The cluster's own versions count up from 1, and each takes a sequence number of the shard."""
    return not 1 <= hit.version <= hit.seq_no + 1


def year_in(date: object) -> int | None:
    found = _YEAR.search(str(date))
    return int(found[0]) if found else None


def _tags(source: Json) -> Tags | None:
    """None if the field of that name is someone else's."""
    value = source.get("termdex")
    try:
        return Tags() if value is None else msgspec.convert(value, Tags)
    except msgspec.ValidationError:
        return None
