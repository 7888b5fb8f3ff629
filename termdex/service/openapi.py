"""JSON answers, and their description. FastAPI describes the parameters; msgspec, which writes the bodies, those."""

from typing import Any

import msgspec
from fastapi import FastAPI, Response
from msgspec import Struct

_REFERENCE = "#/components/schemas/{name}"
_components: dict[str, Any] = {}


class Problem(Struct):
    """What went wrong, in words that can be shown to a user."""

    detail: str


def answer(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def schema(*shapes: Any) -> dict[str, Any]:
    """The schema of a body that has one of these shapes."""
    described, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    _components.update(components)
    return described[0] if len(described) == 1 else {"anyOf": list(described)}


def gives(description: str, *shapes: Any) -> dict[str, Any]:
    """An entry of a route's `responses`."""
    return {"description": description, "content": {"application/json": {"schema": schema(*shapes)}}}


def takes(media_type: str, body_schema: dict[str, Any], example: object = None) -> dict[str, Any]:
    """A route's `openapi_extra`, for a body that it reads itself."""
    content = {"schema": body_schema} | ({"example": example} if example else {})
    return {"requestBody": {"required": True, "content": {media_type: content}}}


_PROBLEMS = {
    401: "The token is missing or wrong.",
    403: "The request comes from another web site, or asks more than the public may.",
    404: "There is no such thing.",
    408: "The body stopped arriving.",
    413: "The body is over its limit.",
    415: "The body's Content-Type is wrong.",
    422: "A parameter or the body cannot be used.",
    500: "The store or the model is at fault.",
    503: "The service is busy, or a server behind it is unreachable. Try again after Retry-After seconds.",
}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: gives(_PROBLEMS[status], Problem) for status in statuses}


def describe(app: FastAPI, token_needed: bool) -> dict[str, Any]:
    document = app.openapi()
    document["components"]["schemas"] = _components
    if not token_needed:
        del document["components"]["securitySchemes"]
        for operations in document["paths"].values():
            for operation in operations.values():
                operation.pop("security", None)
    return document
