"""The rules that decide what a store keeps when records of one paper arrive twice, late or out of order."""

from collections.abc import Callable

from msgspec import Struct

from termdex.paper import Paper

TagPapers = Callable[[list[Paper]], None]


class Write(Struct):
    """A paper to store or, with no paper, a deletion by id or identifier.

    `revision` orders it after all earlier records: microseconds since 1970, strictly rising within a process.
    """

    id: str
    revision: int
    paper: Paper | None


class Written(Struct):
    """What became of some writes. `failed` maps a write's id to the reason that the store refused it."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    deleted: int = 0
    outdated: int = 0
    failed: dict[str, str] = {}


class Stored(Struct):
    """A paper as read for re-tagging. `guard` is the store's own proof of which version this was."""

    paper: Paper
    guard: str
