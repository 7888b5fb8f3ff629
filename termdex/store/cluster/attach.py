"""Adding terms to an index that another application owns, and taking them away again.

Both make a plan before they change anything, and both can be run again after an interruption.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

from termdex.errors import StoreError
from termdex.mappings import termdex_object
from termdex.store.base import NoStoreError
from termdex.store.cluster import safety
from termdex.store.cluster.attached import AttachedLayout, Fields, is_externally_versioned
from termdex.store.cluster.bulk import bulk, item
from termdex.store.cluster.hits import Hit, search, walk
from termdex.store.cluster.indexes import FORMAT, Indexes, note_of, path_of
from termdex.store.cluster.layout import Json
from termdex.store.cluster.owners_mapping import countable, holds_values, is_mapped, mapped
from termdex.store.cluster.pipeline import Pipeline, has_processor

_TAGGED = {"exists": {"field": "termdex.tagged_with"}}
_REMOVE = {"script": {"source": "ctx._source.remove('termdex')"}}
_BATCH = 500


class Step(NamedTuple):
    """One line of a plan. A step that does nothing tells the user something."""

    description: str
    run: Callable[[], object] = lambda: None


def plan_attach(
    indexes: Indexes, given: Mapping[str, str | list[str]], pipeline: bool = False, ignore_versions: bool = False
) -> list[Step]:
    """`given` names fields by the part of a paper that they hold. The rest are as before, or go by their names."""
    definitions = _definitions(indexes)
    mappings = [definition["mappings"] for definition in definitions.values()]
    earlier = next((note for note in map(note_of, mappings) if note), {})
    parts = Fields.__struct_fields__
    # The text fields count even if they are not mapped yet: the first abstract may be still to come.
    expected = [part for part in parts if part in Fields().paths() or is_mapped(mappings, part)]
    obvious = {part: part if part in expected and holds_values(mappings, part) else "" for part in parts}
    note = {
        **earlier,
        "format": FORMAT,
        "fields": {**obvious, **earlier.get("fields", {}), **given},
        "ignore_versions": ignore_versions or earlier.get("ignore_versions", False),
    }
    layout = AttachedLayout(note, mappings)
    _check(indexes, definitions, layout, pipeline)

    steps = [Step(_describe(part, layout)) for part in parts if layout.owners.paths(part)]
    for index, definition in definitions.items():
        mapping = definition["mappings"]
        save = partial(indexes.save_note, index, mapping, note, properties={"termdex": _additions(mapping)})
        steps.append(Step(f"{index}: add the object `termdex` to the mapping, and note the fields in _meta.", save))
        ours = Pipeline(indexes.cluster, index, definition["settings"])
        if ours.tagging:
            steps.append(Step(f"{index}: keep the pipeline {ours.tagging}, which tags documents already."))
        elif pipeline or ours.is_set:
            first = f", with {ours.kept} as its first step" if ours.kept else ""
            steps.append(
                Step(f"{index}: make {ours.name} the final pipeline{first}.", partial(ours.set_up, layout.owners))
            )
    facet = countable(mappings, "termdex.keys")[0] or "termdex.keys"
    return [*steps, Step(f"The term facet is a `terms` aggregation on {facet}.")]


def plan_detach(indexes: Indexes) -> list[Step]:
    steps = []
    for index, definition in _definitions(indexes).items():
        mapping, note = definition["mappings"], note_of(definition["mappings"])
        if note and "fields" not in note:
            raise StoreError(f"{indexes} is termdex's own index, not an attached one.")
        if not mapped(mapping, "termdex.text_hash").mapping:
            continue
        if not note and (reason := next(safety.in_definition(mapping, definition["settings"]), None)):
            raise StoreError(f"Cannot detach from {indexes}: {reason}.")
        ours = Pipeline(indexes.cluster, index, definition["settings"])
        if ours.is_set:
            after = f", and make {ours.kept} the final pipeline again" if ours.kept else ""
            steps.append(Step(f"{index}: remove the pipeline {ours.name}{after}.", ours.remove))
        if ours.tagging:
            steps.append(Step(f"{index}: keep the pipeline {ours.tagging}. It tags new documents until you edit it."))
        tagged = search(indexes.cluster, path_of(index), {"query": _TAGGED, "size": 0, "track_total_hits": True})
        # The note goes first: without it, no re-tag puts back what the next step removes.
        steps.append(
            Step(f"{index}: remove termdex's note from _meta.", partial(indexes.save_note, index, mapping, None))
        )
        remove = partial(_remove_values, indexes, index, note.get("ignore_versions", False))
        steps.append(Step(f"{index}: remove `termdex` from {tagged.hits.total.value:,} documents.", remove))
    if not steps:
        raise StoreError(f"termdex is not attached to {indexes}.")
    return [*steps, Step("The empty object `termdex` stays in the mapping, because a mapping cannot shrink.")]


def _definitions(indexes: Indexes) -> dict[str, Json]:
    if not indexes.mappings():
        raise NoStoreError(f"There is no index or alias {indexes}.")
    indexes.refresh()
    return dict(sorted(indexes.cluster.request("GET", indexes.path, flat_settings="true").items()))


def _check(indexes: Indexes, definitions: dict[str, Json], layout: AttachedLayout, pipeline: bool) -> None:
    reasons: list[str] = []
    hits: list[Hit] = []
    for index, definition in definitions.items():
        found = list(safety.in_definition(definition["mappings"], definition["settings"]))
        if not found:
            first, last = safety.sample(indexes.cluster, index, layout)
            found += safety.in_documents(first, last, definition["settings"], layout)
            hits += first + last
        reasons += [f"in {index}, {reason}" if len(definitions) > 1 else reason for reason in found]
    mappings = [definition["mappings"] for definition in definitions.values()]
    if len({countable([mapping], "termdex.keys")[0] or "termdex.keys" for mapping in mappings}) > 1:
        reasons.append("`termdex` was mapped dynamically in some of its indexes only, so no one field is their facet")
    if pipeline and not has_processor(indexes.cluster):
        reasons.append("--pipeline needs the termdex plugin on every node; without it, `retag` does the work")
    if reasons := reasons or list(safety.in_fields(layout.owners, mappings, hits)):
        raise StoreError(f"Cannot attach to {indexes}: {'; '.join(reasons)}.")


def _describe(part: str, layout: AttachedLayout) -> str:
    no_facet = part in ("year", "authors", "categories", "venue") and part not in layout.fields
    remark = " It is shown but is no facet, since it is not mapped as a keyword." if no_facet else ""
    return f"Read the {part} from {' and '.join(layout.owners.paths(part))}.{remark}"


def _additions(mapping: Json) -> Json:
    """What the mapping lacks of the `termdex` object. A field that is there cannot be changed."""
    ours, theirs = termdex_object(), mapped(mapping, "termdex").mapping.get("properties", {})
    return {**ours, "properties": {name: field for name, field in ours["properties"].items() if name not in theirs}}


def _remove_values(indexes: Indexes, index: str, ignore_versions: bool) -> None:
    """The script works on whichever version it finds, so it needs no guard against the owner's edits."""
    cluster, left = indexes.cluster, 0
    indexes.refresh()
    hits = walk(cluster, path_of(index), _TAGGED, source=False)
    while batch := list(islice(hits, _BATCH)):
        safe = [hit for hit in batch if ignore_versions or not is_externally_versioned(hit)]
        items = [item("update", {**hit.address(), "retry_on_conflict": 10}, _REMOVE) for hit in safe]
        outcomes = bulk(cluster, f"{path_of(index)}/_bulk", items)
        left += len(batch) - sum(outcome.done or outcome.status == 404 for outcome in outcomes)
    indexes.refresh()
    if left:
        raise StoreError(f"{left:,} documents of {index} keep their terms: externally versioned, or not to be updated.")
