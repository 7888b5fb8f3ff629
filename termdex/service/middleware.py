"""What happens around every request: the headers that keep browsers strict, and the measurements."""

import time

from prometheus_client import CollectorRegistry, Histogram
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# With trusted types, the browser itself refuses to parse a string as HTML.
_PAGE_POLICY = f"{_POLICY}; img-src 'self'; require-trusted-types-for 'script'"
# Swagger UI shows Markdown as HTML and draws its icons from data URLs. It shows no one's text as HTML but ours.
_DOCS_POLICY = f"{_POLICY}; img-src 'self' data:"
_HEADERS = {
    # The page's files have no version in their names, so the browser must ask whether they changed.
    "Cache-Control": "no-cache, private",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Surround:
    """Plain ASGI, since Starlette's middleware base class would copy every body through a queue."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "termdex_http_request_seconds", "Time until the answer began.", ["route", "status"], registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The route's pattern and not the path, so that callers cannot make new series.
                route = getattr(scope.get("route"), "path", "other")
                self._seconds.labels(route, message["status"]).observe(time.perf_counter() - started)
                policy = _DOCS_POLICY if route == "/docs" else _PAGE_POLICY
                MutableHeaders(scope=message).update({**_HEADERS, "Content-Security-Policy": policy})
            await send(message)

        await self._app(scope, receive, sending)
