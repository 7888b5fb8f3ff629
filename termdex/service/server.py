"""Runs the application on a socket until a signal stops it."""

import errno
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from termdex.errors import InputError

_SECONDS_TO_FINISH_REQUESTS = 10


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Doing so before anything else means that a taken one is reported before a long indexing."""
    try:
        family, _, _, _, address = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use: give another with --port, or --port 0 for any free one") from None
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit it. Without it, an answer's body can wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """The address at which this machine's browser reaches the socket."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run(app: FastAPI, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C or SIGTERM, then let running requests finish and return."""
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Unlike the other parser, this one has a limit on the address and the headers.
        http="h11",
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
        # Longer than clients keep an idle connection, so that it is never closed under their next request.
        timeout_keep_alive=120,
    )
    server = uvicorn.Server(config)
    # Having shut down, uvicorn raises the signal again, which by default would kill us before the store is closed.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    # A search takes the interpreter's lock many times, and while a file is read it waits this long for each.
    sys.setswitchinterval(0.0005)
    on_ready()
    server.run([listener])
