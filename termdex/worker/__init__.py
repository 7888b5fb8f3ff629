"""Indexing and re-tagging on Celery and Redis. Only `app`, `process` and `scheduler` import Celery."""
