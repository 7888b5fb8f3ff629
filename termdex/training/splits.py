"""Holds whole documents out of training."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from termdex.training.example import Example

# With fewer groups than this, such as ACTER's three domains, holding one out would cost too much of the data.
_FEWEST_GROUPS = 10


def split(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """Those to train on, and about this share of the text to hold out. Related or equal texts stay together."""
    groups: defaultdict[str, set[str]] = defaultdict(set)
    for example in examples:
        groups[example.style].add(example.group)
    key_of_text: dict[str, str] = {}
    keys = [
        key_of_text.setdefault(
            example.text, (len(groups[example.style]) >= _FEWEST_GROUPS and example.group) or example.text
        )
        for example in examples
    ]
    sizes: Counter[str] = Counter()
    for key, example in zip(keys, examples, strict=True):
        sizes[key] += len(example.text)

    order = sorted(sizes)
    random.Random(seed).shuffle(order)
    room = share * sizes.total()
    held = set()
    for key in order:
        if sizes[key] <= room:
            held.add(key)
            room -= sizes[key]
    if share and not held and len(order) > 1:
        held.add(min(order, key=sizes.__getitem__))
    return (
        [example for key, example in zip(keys, examples, strict=True) if key not in held],
        [example for key, example in zip(keys, examples, strict=True) if key in held],
    )
