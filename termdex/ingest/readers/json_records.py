"""One JSON object as a paper: ours, or OpenAlex's, Crossref's, Semantic Scholar's, arXiv's or CSL's."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from termdex.errors import InputError
from termdex.ingest.identity import identifier
from termdex.ingest.readers import values
from termdex.ingest.readers.fields import Layout, finish
from termdex.ingest.readers.limits import MAX_DEPTH, TOO_DEEP
from termdex.ingest.readers.names import NAMES
from termdex.paper import Paper

_CSL_KEYS = frozenset(("issued", "container-title", "citation-key", "DOI", "URL", "author", "accessed"))
_CSL_TYPES = frozenset(("article-journal", "paper-conference", "article-magazine", "article-newspaper", "post-weblog"))
_ARXIV_KEYS = frozenset(("authors_parsed", "submitter", "journal-ref", "update_date"))


class OwnPaper(Paper, forbid_unknown_fields=True):
    """A paper in exactly our shape, which needs no mapping. Its terms are skipped, as they are always found again."""

    terms: msgspec.Raw = msgspec.Raw()  # type: ignore[assignment]


def own_paper(own: OwnPaper) -> Paper | None:
    """The paper, unless it is another format's record that happens to have only our keys."""
    if not own.identifiers and (own.type in _CSL_TYPES or "openalex.org/" in own.id):
        return None
    if own.year is not None and abs(own.year) > 9999:
        return None
    _check_depth(own.extra)
    paper = Paper(
        own.id, own.title, own.abstract, own.language, own.year, own.authors, own.categories, own.keywords,
        own.venue, own.type, own.url, [], own.extra,
    )  # fmt: skip
    return _with_identifiers(paper, own.identifiers)


def _with_identifiers(paper: Paper, given: list[str]) -> Paper:
    identifiers = [identifier(one) or one for one in given]
    return finish(paper, identifiers or [identifier(paper.id or paper.url)])


def paper_from_json(record: object, columns: Mapping[str, str] | None = None) -> Paper:
    """The paper in a decoded JSON object. Raises InputError if there is none."""
    if not isinstance(record, dict):
        raise InputError(f"a paper must be a JSON object, not {type(record).__name__}")
    _check_depth(record)
    record = {key: value for key, value in record.items() if key not in ("terms", "tagged_with") or not _ours(value)}
    try:
        encoded = msgspec.json.encode(record)
    except (TypeError, UnicodeError) as error:
        raise InputError(f"the record is not valid JSON text: {error}") from None
    if not columns and record.keys() <= _OWN_KEYS and (paper := decode_own(encoded)):
        return paper
    return _mapped(record, columns or {})


_OWN_KEYS = frozenset(Paper.__struct_fields__)
_decode_own = msgspec.json.Decoder(OwnPaper).decode


def decode_own(text: str | bytes) -> Paper | None:
    """The quick way, for JSON in exactly our shape."""
    try:
        return own_paper(_decode_own(text))
    except (msgspec.DecodeError, RecursionError):
        return None


def _ours(value: object) -> bool:
    return not isinstance(value, list) or not value or isinstance(value[0], dict)


def _mapped(record: dict[str, Any], columns: Mapping[str, str]) -> Paper:
    own_id = False
    if "abstract_inverted_index" in record or "openalex.org/" in str(record.get("id")):
        record["abstract"] = _uninverted(record.pop("abstract_inverted_index", None)) or record.get("abstract")
    elif _is_arxiv(record):
        record.update(_from_arxiv(record))
    elif "identifiers" in record or not _is_csl(record):
        own_id = True
    if (subtitle := values.texts(record.get("subtitle"))) and (title := values.texts(record.get("title"))):
        record["title"] = title[0] if subtitle[0] in title[0] else f"{title[0]}: {subtitle[0]}"
    extra = record.pop("extra") if isinstance(record.get("extra"), dict) else {}
    given = values.texts(record.pop("identifiers")) if own_id and isinstance(record.get("identifiers"), list) else []
    layout = _layout(tuple(record), own_id, tuple(columns.items()))
    if not {"title", "abstract"} & layout.places.keys():
        keys = ", ".join(list(record)[:20]) or "none"
        raise InputError(f"the record has no title or abstract. Its keys: {keys}. Name one with --column abstract=KEY")
    if given:
        record["identifiers"] = given
    paper = layout.paper(record)
    paper.extra.pop("identifiers", None) if given else None
    paper.extra = extra | paper.extra
    return finish(paper, [identifier(one) or one for one in given])


@lru_cache(maxsize=1024)
def _layout(keys: tuple[str, ...], own_id: bool, columns: tuple[tuple[str, str], ...]) -> Layout:
    return Layout((*keys, "identifiers"), NAMES | {"id": "id"} if own_id else NAMES, dict(columns))


def _is_csl(record: dict[str, Any]) -> bool:
    kind = record.get("type")
    return isinstance(kind, str) and (kind in _CSL_TYPES or not _CSL_KEYS.isdisjoint(record))


def _is_arxiv(record: dict[str, Any]) -> bool:
    like_snapshot = not _ARXIV_KEYS.isdisjoint(record)
    return like_snapshot and bool(identifier(str(record.get("id")), "arxiv"))


def _from_arxiv(record: dict[str, Any]) -> dict[str, Any]:
    fields = {
        "arxiv": str(record.pop("id")),
        "categories": " ".join(values.texts(record.get("categories"))).split(),
    }
    fields["url"] = f"https://arxiv.org/abs/{fields['arxiv']}"
    # An id starts with the year of the first version.
    year = int(identifier(fields["arxiv"], "arxiv").rpartition("/")[2].removeprefix("arxiv:")[:2])  # type: ignore[arg-type]
    if isinstance(parsed := record.pop("authors_parsed", None), list):
        fields["authors"] = [", ".join(values.texts(name)[:2]) for name in parsed]
    return fields | {"year": record.get("year") or year + (1900 if year > 90 else 2000)}


def _uninverted(index: object) -> str:
    if not index:
        return ""
    try:
        places = [(place, word) for word, places in index.items() for place in places]  # type: ignore[attr-defined]
        return " ".join([word for _, word in sorted(places)])
    except (AttributeError, TypeError):
        raise InputError("abstract_inverted_index must give a list of positions for each word") from None


def _check_depth(record: dict[str, Any]) -> None:
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise InputError(TOO_DEEP)
