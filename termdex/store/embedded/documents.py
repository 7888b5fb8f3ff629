"""How a paper is laid out in tantivy. Any change here is a new `FORMAT`."""

import hashlib
import zlib
from collections.abc import Iterable

import msgspec
from tantivy import Document, Filter, Schema, SchemaBuilder, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from termdex.paper import TEXT_FIELDS, Paper
from termdex.store import fields
from termdex.store.query import MAX_YEAR

FORMAT = 1

# Each paper has the lots from 1 up to some n, so that lot n is a fixed random sample of one paper in 2**n.
LOTS = 12

_STEMMERS = {"en": "english", "fr": "french", "nl": "dutch", "other": None}
_COUNTED = ("terms", "topics", "language", "categories", "venue", "authors", "tagged_with")
_FOUND = ("id", "identifiers", "aliases", "abbreviations", "lot")
_LONGEST_WORD = 255
_LONGEST_VALUE = 2_000
_SERIAL_BITS = 44


class Record(msgspec.Struct, array_like=True, gc=False):
    """What is stored of a paper. `serial` numbers the papers as they first arrive; `paper` is its JSON."""

    serial: int
    revision: int
    abstract_revision: int
    paper: bytes
    checksum: int

    def decode(self) -> Paper:
        if zlib.crc32(self.paper) != self.checksum:
            raise ValueError("a stored paper fails its checksum")
        return _decode_paper(self.paper)


_decode_paper = msgspec.json.Decoder(Paper).decode
_decode_record = msgspec.msgpack.Decoder(Record).decode


def _analyzer(stemmer: str | None) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_WORD))
    # Accents go before stemming, so that a word typed without them gets the same stem.
    builder = builder.filter(Filter.lowercase()).filter(Filter.ascii_fold())
    return (builder.filter(Filter.stemmer(stemmer)) if stemmer else builder).build()


def analyzers() -> dict[str, TextAnalyzer]:
    return {language: _analyzer(stemmer) for language, stemmer in _STEMMERS.items()}


def _schema() -> Schema:
    builder = SchemaBuilder()
    for language in _STEMMERS:
        for field in TEXT_FIELDS:
            builder.add_text_field(f"{field}_{language}", tokenizer_name=language)
    for name in (*_COUNTED, *_FOUND):
        builder.add_text_field(name, fast=name in _COUNTED, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("year", fast=True)
    builder.add_unsigned_field("serial", fast=True)
    builder.add_unsigned_field("age", fast=True)
    builder.add_bytes_field("record", stored=True)
    return builder.build()


SCHEMA = _schema()


def token(value: str) -> str:
    """A value as it is indexed and looked up: tantivy would drop a very long one, and refuses broken Unicode."""
    data = value.encode(errors="replace")
    if len(value) <= _LONGEST_VALUE:
        return data.decode()
    return f"{data.decode()[:100]}… {hashlib.sha256(data).hexdigest()}"


def to_document(paper: Paper, record: Record) -> Document:
    document = Document()
    add = document.add_text

    def add_all(field: str, values: Iterable[str]) -> None:
        # tantivy would count a repeated value twice.
        for value in set(values):
            if value:
                add(field, value if len(value) <= _LONGEST_VALUE else token(value))

    language = paper.language if paper.language in _STEMMERS else "other"
    add(f"title_{language}", paper.title)
    add(f"abstract_{language}", paper.abstract)
    add("id", token(paper.id))
    add("tagged_with", paper.tagged_with)
    add_all("identifiers", paper.identifiers)
    add_all("terms", [term.key for term in paper.terms])
    add_all("topics", fields.topics(paper.terms))
    add_all("aliases", fields.aliases(paper.terms))
    add_all("abbreviations", fields.abbreviations(paper.terms))
    add_all("language", [paper.language])
    add_all("categories", paper.categories)
    add_all("venue", [paper.venue])
    add_all("authors", paper.authors)
    luck = zlib.crc32(paper.id.encode()) * 2654435761 % 2**32
    for lot in range(1, min(32 - luck.bit_length(), LOTS) + 1):
        add("lot", str(lot))
    if paper.year is not None:
        document.add_integer("year", paper.year)
    years_back = MAX_YEAR - (-MAX_YEAR if paper.year is None else paper.year)
    document.add_unsigned("age", years_back << _SERIAL_BITS | record.serial)
    document.add_unsigned("serial", record.serial)
    document.add_bytes("record", msgspec.msgpack.encode(record))
    return document


def to_record(document: Document) -> Record:
    return _decode_record(document["record"][0])
