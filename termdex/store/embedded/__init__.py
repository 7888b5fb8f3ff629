"""The embedded store: a folder that tantivy searches, with nothing to start."""

from termdex.store.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
