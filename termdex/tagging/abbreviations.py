"""Finds where a text defines an abbreviation: "long form (SHORT)" or "SHORT (long form)".

The idea is Schwartz and Hearst's (2003): the short form's letters stand in the long form, in order. Their algorithm
takes the shortest such phrase, which for "cancer cachexia (CC)" is "cachexia"; this one takes the closest fit.
"""

import re
from typing import NamedTuple

from termdex.tagging.folding import FUNCTION_WORDS, fold


class Definition(NamedTuple):
    """Character offsets of a short form, with its plural s if it has one, and of its long form."""

    short_start: int
    short_end: int
    long_start: int
    long_end: int


_LONGEST = 160
_SHORT = r"[^\W_][\w&/+.'’‐‑–-]{0,13}[\w+.]"
_ASIDE = re.compile(rf"[(\[]\s*+([^()\[\]]{{2,{_LONGEST}}}+)[)\]]")
_SHORT_ALONE = re.compile(
    rf"""(?:(?:hereafter|henceforth|abbreviated(?:\ as)?|or|ou|ci-après|of|afgekort),?\ )?
    ["“«']?\ ?({_SHORT}(?:\ [A-Z\d]{{1,4}})?)\ ?["”»']?(?:\ for\ short|\ hereafter)?\s*(?:$|[,;:])""",
    re.VERBOSE,
)
_SHORT_LAST = re.compile(rf"(?:[,;]| or| ou| of) ({_SHORT})\s*$")
_SHORT_BEFORE = re.compile(rf"(?<![\w-])(?![a-zA-Z]['’])({_SHORT})(?<!\.)\s*$")
_LONG_FIRST = re.compile(r"""(?:(?:i\.e\.|(?:short )?for|pour|voor),? )?["“«]? ?([^,;:]*)""")
# What a long form cannot reach across, matched from the start of the text to its last occurrence.
_UP_TO_BARRIER = re.compile(r".*(?:[.!?…][\s\"'”»]|[a-z\d]\.(?=[A-Z])|[;:()\[\]=]|\n\s*\n)", re.DOTALL)
_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*(?:['’]s\b)?\+*")
_NUMBERING = re.compile(r"(?!IV$)[IVX]+")
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "deux": "2", "trois": "3"}

# What each liberty costs an alignment, and the most that one may cost.
_FUNCTION_WORD_SKIPPED = 1
_INNER_LETTER = 2
_INITIAL_UNUSED = 7
_WORD_SKIPPED = 8
_LAST_WORD_SKIPPED = 13
_LIMIT = 18


def find_abbreviations(text: str) -> list[Definition]:
    """The definitions in a text, in order. A long form never leaves its sentence."""
    if "(" not in text and "[" not in text:
        return []
    return [found for aside in _ASIDE.finditer(text) if (found := _definition(text, aside))]


def _definition(text: str, aside: re.Match[str]) -> Definition | None:
    bracket, (start, end) = aside.start(), aside.span(1)
    # A bracket glued to a lone letter is a formula, as in f(AB).
    spaced = not text[bracket - 1 : bracket].isalnum() or text[max(bracket - 4, 0) : bracket].isalpha()
    if not spaced and not text[bracket - 1].isupper():
        return None
    if (short := _SHORT_ALONE.match(text, start, end)) and (found := _align(text, short, 0, bracket)):
        return found
    if (short := _SHORT_LAST.search(text, start, end)) and (found := _align(text, short, start, short.start())):
        return found
    short = _SHORT_BEFORE.search(text, max(bracket - 17, 0), bracket)
    if short and not short[1].islower() and (long := _LONG_FIRST.match(text, start, end)):
        found = _align(text, short, *long.span(1))
        if found and found.long_start == long.start(1):
            return found
    return None


def _align(text: str, short: re.Match[str], start: int, end: int) -> Definition | None:
    """The definition of `short` by the words that end at `end`, if they spell it."""
    written = short[1]
    singular = written.removesuffix("s").rstrip("'’") if written[:-1] != written[:-1].lower() else written
    letters = "".join(filter(str.isalnum, fold(singular if len(singular) > 1 else written)))
    if len(letters) < 2 or not any(map(str.isalpha, letters)):
        return None
    start = max(start, end - min(_LONGEST, 18 * len(letters) + 18))
    if barrier := _UP_TO_BARRIER.match(text, start, end):
        start = barrier.end()
    words = list(_WORD.finditer(text, start, end))
    if words and start and text[start - 1 : start + 1].isalnum():
        del words[0]
    if not words or text[words[-1].end() : end].strip(" \n\u00a0\"'”»"):
        return None
    # Ordinary words and numbering are abbreviations only when they are exactly the initials.
    doubtful = (
        written.islower()
        or (len(written) > 3 and written[1:].islower() and written.isalpha())
        or _NUMBERING.fullmatch(written)
    )
    count = _closest_fit(letters, words, _FUNCTION_WORD_SKIPPED if doubtful else _LIMIT)
    if not count:
        return None
    long_start, long_end = words[-count].start(), words[-1].end()
    if long_end - long_start < len(written) + 3 or any(word[0] == singular for word in words[-count:]):
        return None
    return Definition(*short.span(1), long_start, long_end)


def _closest_fit(letters: str, words: list[re.Match[str]], limit: int) -> int:
    """How many of the last words spell the letters at the least cost; 0 if none do within the limit."""
    best = 0
    costs = {len(letters): 0}  # by the number of letters still to place
    for count, match in enumerate(reversed(words), 1):
        word = fold(match[0])
        minor = word in FUNCTION_WORDS and not match[0].isupper()
        if minor and count == 1:
            return 0
        skipping = _FUNCTION_WORD_SKIPPED if minor else _WORD_SKIPPED if count > 1 else _LAST_WORD_SKIPPED
        reached: dict[int, int] = {}
        for left, cost in costs.items():
            for remaining, extra in [(left, skipping), *_placements(letters, left, word)]:
                if cost + extra > limit:
                    continue
                if remaining:
                    reached[remaining] = min(cost + extra, reached.get(remaining, limit))
                elif not minor:
                    best, limit = count, cost + extra - 1
        costs = {left: cost for left, cost in reached.items() if cost <= limit}
        if not costs:
            break
    return best


def _placements(letters: str, left: int, word: str) -> list[tuple[int, int]]:
    """Each way to put the last of the `left` letters in a word: how many then remain, and the cost."""
    ways = [(left - 1, 0)] if _DIGITS.get(word) == letters[left - 1] else []
    place = len(word)
    for remaining in range(left - 1, -1, -1):
        place = word.rfind(letters[remaining], 0, place)
        if place < 0:
            break
        inner = (left - remaining - 1) * _INNER_LETTER
        if word[0] == letters[remaining]:
            ways.append((remaining, inner))
        elif remaining:
            ways.append((remaining, inner + _INITIAL_UNUSED))
    return ways
