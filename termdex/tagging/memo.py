"""A bounded cache for work that is done once a word."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_MOST_ENTRIES = 1 << 17
_LONGEST = 60


class _Memo(dict[str, Result]):
    def __init__(self, work: Callable[[str], Result]) -> None:
        self._work = work

    def __missing__(self, text: str) -> Result:
        result = self._work(text)
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        if len(text) <= _LONGEST:
            self[text] = result
        return result


def memoised(work: Callable[[str], Result]) -> Callable[[str], Result]:
    """It empties itself when full. `lru_cache` takes several times as long for a hit, to keep its entries in order."""
    return _Memo(work).__getitem__
