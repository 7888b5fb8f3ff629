"""Where Elasticsearch 8 and 9 differ from OpenSearch. Every other request is the same for both.

The Elasticsearch side follows elastic/elasticsearch-specification: `open_point_in_time`, `close_point_in_time`
and `SourceField`.
"""

from typing import Any

from termdex.store.cluster.connection import Connection


def is_elasticsearch(cluster: Connection) -> bool:
    """OpenSearch calls itself 1 to 3 or, to please old clients, 7.10."""
    if "x-elastic-product" in cluster.reply_headers:
        return True
    version = cluster.about.get("version", {})
    return "distribution" not in version and int(version.get("number", "0").partition(".")[0]) >= 8


def open_point_in_time(cluster: Connection, path: str, keep_alive: str) -> str:
    if is_elasticsearch(cluster):
        return str(cluster.request("POST", f"{path}/_pit", keep_alive=keep_alive)["id"])
    path += "/_search/point_in_time"
    return str(cluster.request("POST", path, keep_alive=keep_alive, allow_partial_pit_creation="false")["pit_id"])


def close_point_in_time(cluster: Connection, point: str) -> None:
    if is_elasticsearch(cluster):
        cluster.send("DELETE", "/_pit", {"id": point}, Any)
    else:
        cluster.send("DELETE", "/_search/point_in_time", {"pit_id": [point]}, Any)


def rebuilds_source(mappings: dict[str, Any], settings: dict[str, Any]) -> bool:
    """Whether the index makes up `_source` from its fields, instead of keeping it as it was written."""
    mode = mappings.get("_source", {}).get("mode") or settings.get("index.mapping.source.mode", "stored")
    return (
        mode.lower() != "stored"
        or settings.get("index.mode") in ("logsdb", "time_series")
        or settings.get("index.derived_source.enabled") == "true"
    )
