"""The recipe's first stage: gather the text that the teacher will label."""

import random
from collections import Counter
from collections.abc import Sequence

from termdex.training.example import Example
from termdex.training.shards import Work, save_examples
from termdex.training.variation import varied

_SHARD_CHARACTERS = 8_000_000


def prepare(
    work: Work, labelled: Sequence[Example], validation: Sequence[Example], unlabelled: Sequence[Example], seed: int
) -> None:
    held, languages = {example.text for example in validation}, {example.language for example in labelled}
    sources = {example.text: example for example in (*labelled, *unlabelled) if example.text not in held}
    texts = [
        Example(id="", text=text, language=example.language, spans=[], style="", group=example.group)
        for text, example in sources.items()
        if example.language in languages
    ]
    sizes: Counter[str] = Counter()
    for example in texts:
        sizes[example.language] += len(example.text)
    for language, size in sorted(sizes.items()):
        # Every language gets some made-up text, and one with little of its own is filled up to a fifth of the whole.
        texts += list(varied(texts, language, max(sizes.total() // 5 - size, sizes.total() // 14), seed))
    random.Random(seed).shuffle(texts)

    count = 1 + sum(len(example.text) for example in texts) // _SHARD_CHARACTERS
    for number in range(count):
        save_examples(work.shard(number), texts[number::count])
    save_examples(work.validation, validation)
    save_examples(work.labelled, labelled)
