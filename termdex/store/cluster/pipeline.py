"""The ingest pipeline that `attach` sets up.

It is the index's final pipeline, so it runs after the default one, or whichever a request names, and leaves that
setting alone. A final pipeline that was there before becomes its first step.
"""

from termdex import mappings
from termdex.store.cluster.attached import Fields
from termdex.store.cluster.connection import Connection
from termdex.store.cluster.indexes import path_of
from termdex.store.cluster.layout import Json

_FINAL = "index.final_pipeline"


def has_processor(cluster: Connection) -> bool:
    """Whether the plugin is installed on every node."""
    nodes = cluster.request("GET", "/_nodes/ingest")["nodes"].values()
    return all({"type": "termdex"} in node["ingest"]["processors"] for node in nodes)


class Pipeline:
    def __init__(self, cluster: Connection, index: str, settings: Json) -> None:
        self._cluster = cluster
        self._index = index
        self.name = f"termdex-{index}"
        self.is_set = settings.get(_FINAL) == self.name
        named = [name for key in ("index.default_pipeline", _FINAL) if (name := settings.get(key, "_none")) != "_none"]
        steps = {name: cluster.request("GET", _path(name))[name].get("processors", []) for name in named}
        #: The owner's final pipeline.
        self.kept = settings[_FINAL] if settings.get(_FINAL) in steps else None
        if self.is_set:
            self.kept = steps.pop(self.name)[0].get("pipeline", {}).get("name")
        #: A pipeline of the owner's that has the processor already.
        self.tagging = next((name for name in steps if any("termdex" in step for step in steps[name])), None)

    def set_up(self, fields: Fields) -> None:
        body = mappings.load("pipeline")
        options = {f"{part}_field": fields.paths(part) for part in ("title", "abstract", "language")}
        body["processors"][0]["termdex"] |= options
        if self.kept:
            body["processors"].insert(0, {"pipeline": {"name": self.kept}})
        self._cluster.request("PUT", _path(self.name), body)
        self._make_final(self.name)

    def remove(self) -> None:
        self._make_final(self.kept)
        self._cluster.request("DELETE", _path(self.name))

    def _make_final(self, name: str | None) -> None:
        self._cluster.request("PUT", f"{path_of(self._index)}/_settings", {_FINAL: name})


def _path(name: str) -> str:
    return f"/_ingest/pipeline{path_of(name)}"
