"""What a cluster's refusal of a request, or of one bulk item, means for the user."""

from typing import Any

from termdex.errors import StoreError, UnavailableError

_PASSING = (429, 502, 503, 504)


class RefusedError(StoreError):
    """The cluster turned a request down, and would again."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind


class PassingError(UnavailableError):
    """A fault that is worth waiting out: overload, a restart, a dropped connection."""


def refusal(place: str, status: int, error: Any) -> StoreError:
    """The exception for an HTTP status and the `error` part of its reply."""
    kind, reason = cause(error)
    # A full disk answers 429 too, but no amount of patience clears it. Blocks with 503 are those of a starting node.
    if kind == "cluster_block_exception" and status != 503:
        return UnavailableError(f"The cluster at {place} is read-only, perhaps because a disk is full: {reason}")
    if status in _PASSING:
        return PassingError(f"The cluster at {place} is overloaded or not ready (HTTP {status}). {reason}".strip())
    if status == 401:
        # The reason is left out: AWS quotes the signed request in it, session token included.
        return RefusedError(
            f"The cluster at {place} did not accept the credentials. "
            "Set TERMDEX_USERNAME and TERMDEX_PASSWORD, TERMDEX_API_KEY or TERMDEX_AWS_REGION.",
            status,
        )
    if status == 403:
        return RefusedError(f"The cluster at {place} denies this user access. {reason}".strip(), status, kind)
    return RefusedError(f"The cluster at {place} answered HTTP {status}. {reason}".strip(), status, kind)


def cause(error: Any) -> tuple[str, str]:
    """The type of an error and its innermost reason, on one line. A proxy's error page has neither."""
    if not isinstance(error, dict):
        return "", ""
    inner = (error.get("root_cause") or [error])[0]
    reasons = [inner.get("reason"), (inner.get("caused_by") or {}).get("reason")]
    return inner.get("type", ""), " ".join(": ".join(filter(None, reasons)).split())[:400]
