"""The bodies that only the API has."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from termdex.ingest.summary import Summary
from termdex.service.bodies import MAX_BATCH
from termdex.store.cluster.tags import Tags, TextFields

EXAMPLE_PAPER = {
    "title": "Ejection fraction after myocardial infarction",
    "abstract": "We measured the left ventricular ejection fraction (LVEF) by cardiac magnetic resonance imaging.",
    "year": 2021,
}

# The readers take far more than a schema could list: other names for the fields, and values in other forms.
PaperIn = Annotated[
    dict[str, Any],
    Meta(
        title="A paper",
        description="A title, an abstract or both, with any other fields of Paper. Unknown fields are kept in `extra`.",
        examples=[EXAMPLE_PAPER],
    ),
]
PaperBatch = Annotated[list[PaperIn], Meta(title="A batch of papers", max_length=MAX_BATCH)]


class Documents(Struct):
    """Another application's documents, and the paths to their text."""

    fields: TextFields
    documents: Annotated[list[dict[str, Any]], Meta(max_length=MAX_BATCH)]


class TaggedDocuments(Struct):
    """The `termdex` object of each document. Offsets point into the text as the document has it."""

    documents: list[Tags]


class Job(Struct):
    """The adding of some papers. `done` of `total` records have been dealt with; `total` is null until it is known.

    `summary.rejects` lists the first 100 records that were left out. `error` says why the job stopped early, if it
    did, and `notice` what it is waiting for.
    """

    id: str
    name: str
    summary: Summary
    total: int | None = None
    done: int = 0
    finished: bool = False
    error: str = ""
    notice: str = ""


class Status(Struct):
    """The size of the collection, the model's languages, and whether this caller may do more than search."""

    papers: int
    languages: tuple[str, ...]
    full_access: bool
    max_upload_bytes: int


class Health(Struct):
    """The service is running."""

    status: str
