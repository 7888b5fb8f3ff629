"""CoastTerm: IOB files whose annotators skipped the sentences on methods."""

from bisect import bisect_left
from itertools import pairwise
from pathlib import Path

from termdex.tagging.tokens import tokenize
from termdex.training.corpora import iob
from termdex.training.corpora.files import files_under
from termdex.training.example import Example, Span

_LABELS = "annotations/sequential_annotations/iob_annotations"


def human_files(path: Path) -> list[Path]:
    """The part that people labelled from scratch; the other part started from thesaurus matches."""
    for human in (path, path / "human", path / "data" / "human"):
        if (human / "annotations" / "unique_annotations_lists").is_dir():
            return files_under(human / _LABELS, ".tsv")
    return []


def read_abstract(file: Path) -> Example:
    """Nothing marks a skipped sentence, so every sentence without a term is taken for one and left out."""
    whole, labelled = iob.as_text([row for part in iob.read_documents(file) for row in part])
    tokens = tokenize([whole])
    starts = tokens.starts[tokens.sentences[:-1]].tolist()
    cuts = [cut for cut in starts if not any(start < cut < end for start, end in labelled)]
    text = ""
    spans: list[Span] = []
    for first, stop in pairwise([*cuts, len(whole)]):
        if inside := labelled[bisect_left(labelled, (first, 0)) : bisect_left(labelled, (stop, 0))]:
            spans += [(start - first + len(text), end - first + len(text)) for start, end in inside]
            text += whole[first:stop]
    return Example(id=file.stem, text=text.rstrip(), language="en", spans=spans, style="coastterm", group=file.stem)
