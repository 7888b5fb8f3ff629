"""Looks fields up in another application's mapping."""

from typing import NamedTuple

from termdex.store.cluster.layout import Json


class Mapped(NamedTuple):
    """A field's mapping, empty if it has none, and the path of the `nested` object that it lies in, if any."""

    mapping: Json
    nested: str = ""


def mapped(mapping: Json, path: str, above: str = "", nested: str = "") -> Mapped:
    for name, field in mapping.get("properties", {}).items():
        if path == name:
            return Mapped(field, nested)
        if path.startswith(f"{name}."):
            within = above + name if field.get("type") == "nested" else nested
            if (found := mapped(field, path[len(name) + 1 :], f"{above}{name}.", within)).mapping:
                return found
    return Mapped({})


def is_mapped(mappings: list[Json], path: str) -> bool:
    return any(mapped(mapping, path).mapping for mapping in mappings)


def holds_values(mappings: list[Json], path: str) -> bool:
    """False for an object and for a field alias, which has nothing in `_source`."""
    fields = (mapped(mapping, path).mapping for mapping in mappings)
    return not any("properties" in field or field.get("type") == "alias" for field in fields)


def countable(mappings: list[Json], path: str, types: tuple[str, ...] = ("keyword",)) -> tuple[str, str]:
    """The field or sub-field that holds a path's exact values alike in every index, and its type. Else empty."""
    found = set()
    for field, nested in (mapped(mapping, path) for mapping in mappings):
        choices = {path: field} | {f"{path}.{name}": sub for name, sub in field.get("fields", {}).items()}
        fit = [
            (name, choice["type"])
            for name, choice in choices.items()
            if choice.get("type") in types and not nested and "normalizer" not in choice
            # Our own `aliases` are filtered on but never counted.
            if choice.get("doc_values", True) or path == "termdex.aliases"
        ]
        found.add(fit[0] if fit else ("", ""))
    return found.pop() if len(found) == 1 else ("", "")
