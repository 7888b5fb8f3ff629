"""What stands in an abstract's field without being part of the abstract: placeholders and copyright lines."""

# ruff: noqa: SIM905

import re
from itertools import islice

_PLACEHOLDER = re.compile(
    r"""\W*(?:
        no\ abstract(?:\ (?:is\ )?(?:available|provided|found|received|given))?(?:\ for\ this\ \w+)?
      | (?:an\ )?abstract(?:\ (?:is\ )?(?:not\ (?:available|provided)|unavailable|missing))?(?:\ for\ this\ \w+)?
      | (?:this\ \w+\ (?:has\ no|does\ not\ have\ an)|without)\ abstract
      | not\ available | n/?a | nan | none | null | unknown
      | (?:pas\ de|sans|aucun)\ résumé(?:\ disponible)? | résumé\ non\ disponible
      | geen\ (?:samenvatting|abstract)(?:\ beschikbaar)?
    )?\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_YEAR = r"(?:19|20)\d\d\b"
_NOTICE = re.compile(
    rf"""(?<![^\s.(\[])(?:
        (?:Crown\ )?(?:Copyright|COPYRIGHT):?\ ?(?:©|\([Cc]\)|{_YEAR})
      | [©ⓒ]\ ?{_YEAR}
      | \(?Psyc(?:INFO|Info)\ Database\ Record
      | All\ [Rr]ights\ [Rr]eserved
      | (?:\A|(?<=[.?!)\]]\ )|(?<=[.\n]))(?:                # the rest only at the start of a sentence
            \(?[©ⓒ]
          | \([Cc]\)\ ?(?:{_YEAR}|The\ Author)
          | Copyright\ (?:by\ )?(?:[Tt]he\ Author|of\ .{{1,100}}\ is\ the\ property\ of)
          | Tous\ droits\ réservés | Alle\ rechten\ voorbehouden
          | This\ article\ is\ protected\ by\ copyright
          | Published\ (?:{_YEAR}\ )?by\ (?:Elsevier|Oxford|Wiley|John\ Wiley|Springer|BMJ|Wolters|Informa|IOP|AIP)
        )
    )""",
    re.VERBOSE,
)
# Plain searches for these are many times quicker than the pattern, and nearly every abstract has none.
_HINTS = ("©", "ⓒ", "opyright", "OPYRIGHT", "eserved", "(C)", "(c)", "Psyc", "Published by", "réservés", "voorbehouden")
_LONGEST_TAIL = 800
# A notice that comes first often has no full stop, so it runs for as long as its words look like a publisher's name.
_WORD = re.compile(r"\s{0,9}+(\S++)")
_NOTICE_WORDS = frozenset(
    "all and article behalf by copyright de et exclusive for inc is licence license licensee ltd of on part protected "
    "published reserved rights the to under".split()
)
_LAST_WORDS = frozenset(("B.V", "GmbH", "IEEE", "Inc", "LLC", "Ltd", "reserved"))
_FIRST_WORDS = frozenset("A An Although As Background Here In It Many Our The There These This To We".split())


def is_placeholder(text: str) -> bool:
    return len(text) < 80 and _PLACEHOLDER.fullmatch(text) is not None


def without_copyright(text: str) -> str:
    """The part of a text to tag. Offsets stay: a closing notice is cut off, and any other is blanked out."""
    if not any(hint in text for hint in _HINTS):
        return text
    kept = []
    done = 0
    while notice := _NOTICE.search(text, done):
        start = notice.start()
        kept.append(text[done:start])
        if len(text) - start <= _LONGEST_TAIL and any(map(str.strip, kept)):
            return "".join(kept).rstrip()
        done = _notice_end(text, notice.end())
        kept.append(" " * (done - start))
    return "".join(kept) + text[done:]


def _notice_end(text: str, end: int) -> int:
    last_start, last_word = end, ""
    for word in islice(_WORD.finditer(text, end), 40):
        bare = word[1].strip(".,;:()")
        following = _WORD.match(text, word.end())
        if "\n" in word[0] or (bare in _FIRST_WORDS and not (following and following[1][0].isupper())):
            break
        if bare in _LAST_WORDS:
            return word.end()
        if bare.islower() and len(bare) > 1 and bare not in _NOTICE_WORDS:
            # The last capitalised word opened the abstract's first sentence.
            return end if not last_word or last_word.endswith(".") else last_start
        if bare[:1].isupper() or word[1].endswith("."):
            last_start, last_word = end, word[1]
        end = word.end()
    return end
