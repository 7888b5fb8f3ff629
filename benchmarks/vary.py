"""Makes a large collection from a smaller real one, with distinct terms that go on growing as real ones do.

By Heaps' law, n papers hold about K * n**beta distinct terms, and beta is the share of them that only one paper has.
A further real paper would bring terms of its own in their place, a little less often as n grows. So does each copy.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import msgspec

import termdex
from termdex import Paper


def write_papers(source: Path, papers: int, target: Path) -> None:
    """Write so many papers: the source's own first, then varied copies of them."""
    with source.open("rb") as lines, target.open("wb") as file:
        real = 0
        for line in islice(filter(bytes.strip, lines), papers):
            file.write(line.rstrip() + b"\n")
            real += 1
        if real < papers:
            file.writelines(msgspec.json.encode(paper) + b"\n" for paper in islice(copies(source), papers - real))


def copies(source: Path) -> Iterator[Paper]:
    papers = list(termdex.tag(source))
    frequency = Counter(term.key for paper in papers for term in paper.terms)
    own_terms = [[term.label for term in paper.terms if frequency[term.key] == 1] for paper in papers]
    donors = [label.partition(" ")[0] for labels in own_terms for label in labels]
    beta = len(donors) / len(frequency)
    chance = random.Random(0)

    for copy in count(1):
        for number, (paper, labels) in enumerate(zip(papers, own_terms, strict=True)):
            novelty = (copy + number / len(papers)) ** (beta - 1)
            title, abstract = paper.title, paper.abstract
            for label in labels:
                if chance.random() < novelty:
                    new = _crossed(label, chance.choice(donors))
                    title, abstract = title.replace(label, new), abstract.replace(label, new)
            yield Paper(
                id=f"{paper.id}/{copy}",
                title=title,
                abstract=abstract,
                language=paper.language,
                year=paper.year,
                authors=[f"{name} {copy}" if chance.random() < 0.3 else name for name in paper.authors],
                categories=paper.categories,
            )


def _crossed(label: str, donor: str) -> str:
    """A phrase with another first word, or a word with another first half."""
    _, space, rest = label.partition(" ")
    return f"{donor} {rest}" if space else donor[: (len(donor) + 1) // 2] + label[len(label) // 2 :]
