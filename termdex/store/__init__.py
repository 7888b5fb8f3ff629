"""Where papers are kept and searched: one interface over an embedded folder and a cluster."""

from pathlib import Path

from termdex.errors import InputError
from termdex.store.base import Store

DEFAULT_LOCATION = "termdex-store"
DEFAULT_INDEX = "termdex"


def is_cluster(location: str | Path) -> bool:
    return str(location).lower().startswith(("http://", "https://"))


def open_store(location: str | Path = DEFAULT_LOCATION, index: str = DEFAULT_INDEX, *, create: bool = False) -> Store:
    """The store in a folder or at a cluster's URL. Without `create`, it must exist."""
    if is_cluster(location):
        from termdex.store.cluster import ClusterStore

        return ClusterStore(str(location), index, create=create)
    if "://" in str(location) or not str(location):
        raise InputError("A store is a folder, or a cluster's URL that starts with http:// or https://.")
    from termdex.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(location).expanduser(), index, create=create)
