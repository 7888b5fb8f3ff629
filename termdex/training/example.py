"""A labelled text, which every corpus is read into."""

from msgspec import Struct

Span = tuple[int, int]


class Example(Struct, kw_only=True):
    """A text with the character ranges of its terms, which may nest.

    `style` names the way it was labelled, since corpora disagree on what a term is. `keywords` is set when the spans
    come from matching them, in which case many true terms have no span. `group` keeps related texts on one side of a
    split.
    """

    id: str
    text: str
    language: str
    spans: list[Span]
    style: str
    keywords: list[str] = []
    group: str = ""
