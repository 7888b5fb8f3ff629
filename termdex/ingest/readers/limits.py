"""The limits on one record. Files may be of any size, except workbooks."""

from typing import Any

from termdex.errors import InputError

MAX_RECORD = 16_000_000
MAX_DEPTH = 100
MAX_ID_BYTES = 512
# How much is kept of a record that is too large, or whose end cannot be found.
SHOWN = 100_000
MAX_WORKBOOK = 500_000_000

TOO_LARGE = f"the record is longer than the limit of {MAX_RECORD:,} characters"
TOO_DEEP = f"the record is nested deeper than the limit of {MAX_DEPTH} levels"
TRUNCATED = "the file ends in the middle of a record: it is truncated"


def check_depth(record: dict[str, Any]) -> None:
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise InputError(TOO_DEEP)
