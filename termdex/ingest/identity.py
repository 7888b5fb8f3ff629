"""Which paper a record is: its identifiers, each in one spelling, and the id that follows from them."""

import hashlib
import re
from collections.abc import Iterable
from urllib.parse import unquote

from termdex.ingest.cleaning import clean
from termdex.paper import Paper

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/\S+")
_ARXIV_DOI = "doi:10.48550/arxiv."
# For each scheme, best id first: what may stand before a value to name the scheme, and the value.
_SCHEMES = {
    "doi": (r"(?:info:|urn:)?doi[:/ ] ?|(?:dx\.)?doi\.org/|(?=10\.\d{4})", r".+"),
    "pmid": (r"pmid: ?|medline:|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/", r"[1-9]\d{0,9}"),
    "arxiv": (r"(?:oai:)?arxiv(?:\.org)?: ?|(?:export\.)?arxiv\.org/(?:abs|pdf)/", r"\d{4}\.\d{4,5}|[a-z.-]+/\d{7}"),
    "pmcid": (r"pmcid: ?|(?:pmc\.)?ncbi\.nlm\.nih\.gov/(?:pmc/)?articles/|(?=PMC\d)", r"(?:PMC)?\d+"),
    "openalex": (r"openalex:|openalex\.org/(?:works/)?", r"W\d+"),
    "wos": (r"wos:|isi:", r"[\dA-Z]{15}"),
    "scopus": (r"scopus:|(?=2-s2\.0-)", r"2-s2\.0-\d+"),
    "s2": (r"s2:", r"[\da-f]{40}"),
    # Every DSpace that never registered a handle prefix uses this one.
    "hdl": (r"hdl:|hdl\.handle\.net/", r"(?!123456789/)\d[\d.]*/\S+"),
    "oai": (r"oai:", r"[\w-]+(?:\.[\w-]+)+:\S+"),
}
_PREFIXED = re.compile(
    r"(?:https?://)?(?:www\.)?(?:" + "|".join(f"(?P<{name}>{prefix})" for name, (prefix, _) in _SCHEMES.items()) + ")",
    re.IGNORECASE,
)
_VALUES = {name: re.compile(rf"({value})(?:v\d+)?(?:\.pdf|\.0|/)?", re.I) for name, (_, value) in _SCHEMES.items()}
# Most identifiers are already spelt our way, and this is much the quickest way to tell.
_USUAL = re.compile(r"doi:10\.\d{4,9}/[a-z\d./_()-]*[a-z\d]|pmid:[1-9]\d{0,9}|arxiv:\d{4}\.\d{4,5}")
# A number as a spreadsheet shows it.
_GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")
_RANKS = {name: rank for rank, name in enumerate(_SCHEMES)}


def identifier(text: str, scheme: str = "") -> str:
    """An identifier in its one spelling, such as `doi:10.1234/x` or `pmid:1`, or "" if the text is none.

    `scheme` says what a bare value is. Without it the text must say so itself, by a prefix or an address.
    """
    if _USUAL.fullmatch(text):
        return text
    text = text.strip()
    if scheme != "doi" and (prefix := _PREFIXED.match(text)):
        scheme, text = prefix.lastgroup or "", text[prefix.end() :]
    if scheme == "doi":
        return _doi(text)
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    match = _VALUES[scheme].fullmatch(text) if scheme else None
    if not match:
        return ""
    value = match[1]
    if scheme == "pmcid":
        value = "PMC" + value.upper().removeprefix("PMC")
    return f"{scheme}:{value}"


def _doi(text: str) -> str:
    if _USUAL.fullmatch(doi := "doi:" + text.lower()):
        return doi
    # Only what escaping adds is undone: some DOIs hold what the cleaner would take for markup, as in <1::aid>.
    text = unquote(text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    match = _DOI.search(text.translate(dict.fromkeys(b"\\{}")))
    if not match:
        return ""
    doi = match[0].lower().rstrip(".,;\"'")
    if doi[-1] in ")]" and doi.count("(") + doi.count("[") < doi.count(")") + doi.count("]"):
        doi = doi[:-1]
    return "doi:" + doi


def identify(paper: Paper, identifiers: Iterable[str] = ()) -> None:
    """Add identifiers, as `identifier` spells them, to a paper and give it an id if it has none."""
    found = [*paper.identifiers, *filter(None, identifiers)]
    found += ["arxiv:" + one.removeprefix(_ARXIV_DOI) for one in found if one.startswith(_ARXIV_DOI)]
    paper.identifiers = list(dict.fromkeys(found))
    if not paper.id:
        known = [one for one in found if one.partition(":")[0] in _RANKS]
        paper.id = min(known, key=lambda one: _RANKS[one.partition(":")[0]]) if known else _content_hash(paper)


def _content_hash(paper: Paper) -> str:
    parts = [paper.title, paper.abstract, str(paper.year)]
    if not paper.abstract:
        # Titles such as "Editorial" are far from unique.
        parts += [paper.venue, paper.url, *paper.authors]
    content = "\0".join(" ".join(clean(part).casefold().split()) for part in parts)
    return "hash:" + hashlib.blake2b(content.encode(), digest_size=12).hexdigest()


def arxiv_year(arxiv: str) -> int:
    """The year of a preprint's first version, with which the number in its identifier starts."""
    year = int(arxiv.removeprefix("arxiv:").rpartition("/")[2][:2])
    return year + (1900 if year > 90 else 2000)
