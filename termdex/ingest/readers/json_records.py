"""One JSON object as a paper: ours, or OpenAlex's, Crossref's, Semantic Scholar's, arXiv's or CSL's."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from termdex.errors import InputError
from termdex.ingest.identity import arxiv_year, identifier
from termdex.ingest.readers import values
from termdex.ingest.readers.fields import Layout, finish
from termdex.ingest.readers.limits import check_depth
from termdex.ingest.readers.names import NAMES
from termdex.paper import Paper

Json = dict[str, Any]

# Terms are always found again, so what an export says about them is not read.
_TAGGING_KEYS = ("terms", "model_terms", "tagged_with")
_CSL_KEYS = frozenset(("issued", "container-title", "citation-key", "DOI", "URL", "accessed"))
_CSL_TYPES = frozenset(("article-journal", "paper-conference", "article-magazine", "article-newspaper", "post-weblog"))
_ARXIV_KEYS = frozenset(("authors_parsed", "submitter", "journal-ref", "update_date"))


class _OwnShape(Paper, forbid_unknown_fields=True):
    terms: msgspec.Raw = msgspec.Raw()  # type: ignore[assignment]
    doi: str = ""


_OWN_KEYS = frozenset(_OwnShape.__struct_fields__)
_decode_own = msgspec.json.Decoder(_OwnShape).decode


def own_paper(text: str | bytes) -> Paper | None:
    """The quick way to a paper, for JSON in our shape, with or without a `doi`. None for any other."""
    try:
        own = _decode_own(text)
    except (msgspec.DecodeError, RecursionError):
        return None
    is_foreign = not own.identifiers and (own.type in _CSL_TYPES or "openalex.org/" in own.id)
    doi = own.doi and identifier(own.doi, "doi")
    if is_foreign or (own.doi and not doi) or abs(own.year or 0) > 9999 or (own.terms and not own.tagged_with):
        return None
    if own.extra:
        check_depth(own.extra)
    paper = Paper(
        own.id, own.title, own.abstract, own.language, own.year, own.authors, own.categories, own.keywords,
        own.venue, own.type, own.url, [], own.extra,
    )  # fmt: skip
    given = [identifier(one) or one for one in own.identifiers] or [identifier(own.id or own.url)]
    return finish(paper, [doi, *given])


def paper_from_json(record: object, columns: Mapping[str, str] | None = None) -> Paper:
    """The paper in a decoded JSON object. Raises InputError if there is none."""
    if not isinstance(record, dict):
        raise InputError(f"a paper must be a JSON object, not {str(record)[:60]}")
    check_depth(record)
    try:
        msgspec.json.encode(record)
        record = {str(key): value for key, value in record.items()}
    except (TypeError, UnicodeError) as error:
        raise InputError(f"the record is not valid JSON text: {error}") from None
    if "tagged_with" in record:
        record = {key: value for key, value in record.items() if key not in _TAGGING_KEYS}
    keeps_id = _standardise(record)
    layout, is_own = _layout(tuple(record), keeps_id, tuple((columns or {}).items()))
    if not layout.has_text:
        keys = ", ".join(list(record)[:20]) or "none"
        raise InputError(f"the record has no title or abstract. Its keys: {keys}. Name one with --column abstract=KEY")
    extra = record.pop("extra") if isinstance(record.get("extra"), dict) else {}
    paper = _own_with_other_keys(record) if is_own else None
    paper = paper or layout.paper(record)
    paper.extra = extra | paper.extra
    return paper


@lru_cache(maxsize=1024)
def _layout(keys: tuple[str, ...], keeps_id: bool, columns: tuple[tuple[str, str], ...]) -> tuple[Layout, bool]:
    """The layout for these keys, and whether it uses only our own names."""
    layout = Layout(keys, NAMES | {"id": "id"} if keeps_id else NAMES, dict(columns))
    used = {key for places in layout.places.values() for key, _ in places}
    return layout, keeps_id and not columns and used <= _OWN_KEYS


def _own_with_other_keys(record: Json) -> Paper | None:
    others = {key: value for key, value in record.items() if key not in _OWN_KEYS or key in _TAGGING_KEYS}
    own = {key: value for key, value in record.items() if key not in others and value is not None}
    return own_paper(msgspec.json.encode(own | {"extra": others}))


def _standardise(record: Json) -> bool:
    """Rewrite what other sources hold in a form of their own, and say whether `id` is to be the paper's id."""
    if (subtitle := values.texts(record.get("subtitle"))) and (title := values.texts(record.get("title"))):
        record["title"] = values.full_title(title[0], subtitle[0])
    if "abstract_inverted_index" in record:
        record["abstract"] = _uninverted(record.pop("abstract_inverted_index")) or record.get("abstract")
    if "identifiers" in record:
        return True
    if not _ARXIV_KEYS.isdisjoint(record) and (arxiv := identifier(str(record.get("id")), "arxiv")):
        record["id"] = arxiv
        record["categories"] = " ".join(values.texts(record.get("categories"))).split()
        record.setdefault("year", arxiv_year(arxiv))
        if isinstance(parsed := record.pop("authors_parsed", None), list):
            record["authors"] = [", ".join(values.texts(name)[:2]) for name in parsed]
        return False
    return not _is_csl(record) and "openalex.org/" not in str(record.get("id"))


def _is_csl(record: Json) -> bool:
    kind, authors = record.get("type"), record.get("author")
    has_csl_names = isinstance(authors, list) and any(isinstance(name, dict) for name in authors)
    return isinstance(kind, str) and (kind in _CSL_TYPES or has_csl_names or not _CSL_KEYS.isdisjoint(record))


def _uninverted(index: Any) -> str:
    try:
        words = sorted([(place, word) for word, places in (index or {}).items() for place in places])
    except (AttributeError, TypeError):
        raise InputError("abstract_inverted_index must give a list of positions for each word") from None
    return " ".join([word for _, word in words])
