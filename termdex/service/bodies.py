"""Request bodies and their limits. A body is refused before it is read whenever its headers are enough."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import msgspec
from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

from termdex.errors import InputError
from termdex.ingest.readers.limits import TOO_DEEP

MIB = 2**20
MAX_BODY_BYTES = 16 * MIB
MAX_UPLOAD_BYTES = 1024 * MIB
MAX_BATCH = 1000
MAX_WAITING_BYTES = 128 * MIB
MAX_WAITING_REQUESTS = 256
MAX_WAITING_UPLOADS = 16
MAX_SILENT_SECONDS = 60


class Backlog:
    """The requests of one kind that are waiting or being worked on, and the bytes of memory that they take."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._sizes: list[int] = []

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        if len(self._sizes) >= self._most or sum(self._sizes) + size > MAX_WAITING_BYTES:
            raise HTTPException(503, "Too much work is waiting. Try again shortly.", {"Retry-After": "1"})
        self._sizes.append(size)
        try:
            yield
        finally:
            self._sizes.remove(size)


def announced_size(request: Request, media_type: str, limit: int) -> int:
    """The most that the body can hold. Demanding a type that no HTML form can send shuts out other sites' forms."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != media_type:
        raise HTTPException(415, f"Send the body with the header 'Content-Type: {media_type}'.")
    size = int(request.headers.get("content-length", limit))
    if size > limit:
        raise _too_large(limit)
    return size


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {limit // MIB:,} MiB. Send it in parts.")


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it arrives. A chunked one announces no length, so it is counted here."""
    size = 0
    stream = request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(stream), MAX_SILENT_SECONDS):
            size += len(chunk)
            if size > limit:
                raise _too_large(limit)
            yield chunk
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The body stopped arriving.") from None


async def among_searches(request: Request) -> AsyncIterator[None]:
    with request.app.state.searches.holding(0):
        yield


async def _json_body(request: Request) -> AsyncIterator[bytes]:
    with request.app.state.bodies.holding(announced_size(request, "application/json", MAX_BODY_BYTES)):
        body = b"".join([chunk async for chunk in chunks(request, MAX_BODY_BYTES)])
        # Windows tools put a byte-order mark at the start of the files that people then post.
        yield body.removeprefix(b"\xef\xbb\xbf")


JsonBody = Annotated[bytes, Depends(_json_body)]


def decode(body: bytes | msgspec.Raw, shape: Any = Any) -> Any:
    try:
        return msgspec.json.decode(body, type=shape)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"the body is not the JSON expected: {error}") from None


def batch(items: list[msgspec.Raw]) -> list[bytes]:
    """Each object's JSON, still undecoded."""
    if len(items) > MAX_BATCH:
        raise InputError(f"a batch holds at most {MAX_BATCH:,} papers, and this one has {len(items):,}")
    texts = [bytes(item) for item in items]
    for number, text in enumerate(texts, 1):
        if not text.startswith(b"{"):
            raise InputError(f"paper {number} is not a JSON object")
    return texts
