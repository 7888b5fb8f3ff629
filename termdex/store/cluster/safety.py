"""What makes it unsafe or useless to add terms to another application's index."""

from collections.abc import Iterator
from typing import Any

from termdex.mappings import termdex_object
from termdex.store.cluster.attached import AttachedLayout, Fields
from termdex.store.cluster.connection import Connection, decode
from termdex.store.cluster.elasticsearch import rebuilds_source
from termdex.store.cluster.hits import Hit, search
from termdex.store.cluster.indexes import note_of, path_of
from termdex.store.cluster.layout import TAG_FIELDS, Json
from termdex.store.cluster.owners_mapping import countable, holds_values, is_mapped, mapped
from termdex.store.cluster.tags import values_at

_SAMPLE = 500
_BLOCKS = ("index.blocks.write", "index.blocks.read_only", "index.blocks.read_only_allow_delete")


def in_definition(mapping: Json, settings: Json) -> Iterator[str]:
    """The reasons that an index's mapping and settings give."""
    source = mapping.get("_source", {})
    if note_of(mapping) and "fields" not in note_of(mapping):
        yield "it is termdex's own index, which has its terms already"
    if not source.get("enabled", True):
        yield "its _source is off, so its documents can be neither read nor updated"
    if source.get("includes") or source.get("excludes"):
        yield "its _source leaves fields out, and an update would lose them"
    if rebuilds_source(mapping, settings):
        yield "its _source is rebuilt from its fields, and an update could alter them"
    if "_data_stream_timestamp" in mapping or settings.get("index.append_only.enabled") == "true":
        yield "it is append-only, or part of a data stream"
    if not mapping.get("enabled", True):
        yield "its mapping is disabled, so nothing in it can be searched"
    yield from (f"it is read-only ({block})" for block in _BLOCKS if settings.get(block) == "true")
    if _clashes(mapping):
        yield "it has a field `termdex` of its own, which clashes with termdex's"


def _clashes(mapping: Json) -> bool:
    """An object that the component template or dynamic mapping made for the ingest processor is no clash."""
    theirs = mapped(mapping, "termdex").mapping
    if theirs.get("type", "object") != "object" or not theirs.get("enabled", True):
        return True
    if not theirs.get("properties", {}).keys() <= termdex_object()["properties"].keys():
        return True
    present = [path for path in TAG_FIELDS.values() if mapped(mapping, path).mapping]
    return not all(countable([mapping], path)[0] for path in present)


def sample(cluster: Connection, index: str, layout: AttachedLayout) -> tuple[list[Hit], list[Hit]]:
    """The documents that were written first, and those written last."""
    body = {"size": _SAMPLE, "_source": layout.source, "version": True, "seq_no_primary_term": True}
    # An index with no mapping yet does not even know this field.
    sorts = ({"_seq_no": {"order": order, "unmapped_type": "long"}} for order in ("asc", "desc"))
    first, last = (search(cluster, path_of(index), {**body, "sort": sort}) for sort in sorts)
    return first.hits.hits, last.hits.hits


def in_documents(first: list[Hit], last: list[Hit], settings: Json, layout: AttachedLayout) -> Iterator[str]:
    """The reason that a sample gives. Re-tagging checks each document again before it updates it."""
    for hit in first + last:
        if objection := layout.objection(hit):
            yield f"document {hit.id!r} must not be updated: {objection}"
            return
    # Versions that look like counters one by one may still add up to more writes than the shards had seen by then.
    # A shrunk index holds the sequence numbers of more shards than it has.
    if first and not layout.ignores_versions and "index.resize.source.name" not in settings:
        writes = int(settings["index.number_of_shards"]) * (first[-1].seq_no + 1)
        if sum(hit.version for hit in first) > writes:
            yield "its documents' versions are set by their owner (external versioning), and an update would raise them"


def in_fields(fields: Fields, mappings: list[Json], hits: list[Hit]) -> Iterator[str]:
    """A field that was named, yet is neither mapped nor in the sample, is a slip of the pen."""
    sources: list[Any] = [decode(hit.source, Any) for hit in hits]
    absent = set()
    for path in fields.paths():
        if path.partition(".")[0] == "termdex":
            yield f"the field {path!r} is termdex's own"
        elif not holds_values(mappings, path):
            yield f"the field {path!r} is an object or an alias: name the field that holds the value"
        elif sources and not is_mapped(mappings, path) and not any(values_at(source, path) for source in sources):
            absent.add(path)
    yield from (f"it has no field {path!r}" for path in sorted(absent - set(Fields().paths())))
    if absent >= set(fields.paths("title", "abstract")):
        yield "name the fields that hold its text with --title-field or --abstract-field"
