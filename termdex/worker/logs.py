"""Logs as JSON lines on standard error."""

import logging

from pythonjsonlogger.json import JsonFormatter


def log_as_json() -> None:
    """Send every library's log to standard error. What a call passes as `extra` becomes fields."""
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "process": "pid"}
    formatter = JsonFormatter([*names, "message"], rename_fields=names, timestamp=True)
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # They write a line for every task and every request.
    for name in ("celery.app.trace", "celery.worker.strategy"):
        logging.getLogger(name).setLevel(logging.WARNING)
    # The log of Celery's pool, which says how a process ended, does not propagate.
    logging.getLogger("multiprocessing").handlers = [handler]
    logging.getLogger("multiprocessing").setLevel(logging.WARNING)
    logging.getLogger("opensearch").setLevel(logging.ERROR)
