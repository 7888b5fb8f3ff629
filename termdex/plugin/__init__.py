"""The OpenSearch ingest processor: its Java source, and the builder that compiles it for one installation."""
