"""Cursors: a store's place in a list of hits, as text that is safe in a URL or a command."""

import base64
from typing import TypeVar

import msgspec

from termdex.errors import InputError

Place = TypeVar("Place")


def encode_cursor(place: object) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(place)).decode().rstrip("=")


def decode_cursor(cursor: str, shape: type[Place]) -> Place:
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=shape)
    except (ValueError, msgspec.DecodeError):
        raise InputError("That is not a cursor of this search: pass the `next` of the page before.") from None
