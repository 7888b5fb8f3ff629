"""The indexes behind a name: their mappings, and the note that termdex keeps in each one's `_meta`."""

import os
import re
from typing import Any
from urllib.parse import quote

from termdex import mappings
from termdex.errors import InputError, StoreError
from termdex.store.cluster.connection import Connection
from termdex.store.cluster.documents import DELETED
from termdex.store.cluster.refusals import RefusedError

FORMAT = 1

# Wildcards and commas would reach other indexes. The rest is what clusters refuse.
_NAME = re.compile(r'[^-_+.\\/*?"<>|\s,#:\x00-\x1f\ud800-\udfff][^\\/*?"<>|\s,#:\x00-\x1f\ud800-\udfff]{0,199}')


class Indexes:
    """An index, or those of an alias."""

    def __init__(self, cluster: Connection, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise InputError(f"{name!r} cannot name an index or alias. Use lower-case letters, digits and hyphens.")
        self.cluster = cluster
        self.name = name
        self.path = path_of(name)

    def __str__(self) -> str:
        return f"{self.name!r} at {self.cluster.place}"

    def mappings(self) -> dict[str, Any]:
        """Each index's mappings, by its own name. Empty if there is none."""
        try:
            reply = self.cluster.request("GET", f"{self.path}/_mapping")
            return {index: found["mappings"] for index, found in reply.items()}
        except RefusedError as error:
            if error.kind != "index_not_found_exception":
                raise
            return {}
        except (AttributeError, KeyError, TypeError):
            raise self.cluster.impostor() from None

    def create(self) -> None:
        """Make termdex's own index behind an alias, unless another process just has."""
        body = mappings.load("index")
        ours = body["mappings"]["properties"]["termdex"]
        ours["properties"] |= mappings.termdex_object()["properties"]
        body["mappings"]["_meta"] = {"termdex": {"format": FORMAT, "wanted": ""}}
        # The filter keeps the markers of deletions from other applications that search the alias.
        body["aliases"] = {self.name: {"filter": {"bool": {"must_not": DELETED}}}}
        if shards := os.environ.get("TERMDEX_SHARDS"):
            body["settings"]["number_of_shards"] = shards
        try:
            self.cluster.request("PUT", f"{self.path}-000001", body)
        except RefusedError as error:
            if error.kind != "resource_already_exists_exception":
                raise
            if not self.mappings():
                raise StoreError(f"The index {self.name}-000001 exists, but has lost its alias {self}.") from None

    def save_note(self, index: str, mapping: Any, note: dict[str, Any] | None, **more: Any) -> None:
        """Set or remove the note. A cluster replaces `_meta` whole, so the owner's part is sent again with it."""
        meta = {key: value for key, value in mapping.get("_meta", {}).items() if key != "termdex"}
        body = {"_meta": meta if note is None else {**meta, "termdex": note}, **more}
        self.cluster.request("PUT", f"{path_of(index)}/_mapping", body)

    def refresh(self) -> None:
        try:
            self.cluster.request("POST", f"{self.path}/_refresh")
        except RefusedError as error:
            # A user without this privilege gets the index's own refresh interval.
            if error.status != 403:
                raise


def path_of(name: str) -> str:
    return f"/{quote(name, safe='')}"


def note_of(mapping: Any) -> dict[str, Any]:
    """`format`, the `wanted` fingerprint and, in an attached index, its `fields`. Empty if there is no note."""
    note = mapping.get("_meta", {}).get("termdex")
    return note if isinstance(note, dict) else {}
