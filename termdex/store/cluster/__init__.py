"""The store in an OpenSearch or Elasticsearch cluster: termdex's own index, or one that it is attached to."""

from termdex.store.cluster.store import ClusterStore

__all__ = ["ClusterStore"]
