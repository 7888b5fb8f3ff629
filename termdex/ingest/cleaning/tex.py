"""TeX accents, styles, symbols and braces in running text. Formulas and unknown commands stay as they are.

A TeX parser will not do: most abstracts are not TeX, and their `%`, `&` and `$` are plain text.
"""

# ruff: noqa: SIM905

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from termdex.ingest.cleaning.edits import PARAGRAPH, Edit

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328"
_ACCENTS = dict(zip("`'^~=u.\"rHvdck", _MARKS, strict=True))
_LETTER = r"(?:\\[ij](?![A-Za-z])(?:\{\}|\ (?=[a-z]))?|[A-Za-z])"
_PIECE = re.compile(
    rf"""\$(?P<formula>
            \$[^$]{{1,2000}}+\$\$
          | (?!\d[\d.,]*+\ [a-z]{{2}})(?:[^$\\]|\\.){{1,2000}}+\$(?!(?<=\s\$)\d)      # but no prices
        )
      | \\(?:
            \((?P<inline>(?:[^\\$]|\\[^()]){{1,2000}}+)\\\)
          | (?P<display>
                \[(?:[^\\]|\\[^][]){{1,2000}}+\\\]
              | begin\{{(?:equation|align|eqnarray|gather|multline|displaymath|math)\*?\}}
                (?:[^\\]|\\(?!(?:begin|end)\{{(?:eq|align\*?\}}|gather|multline|displaymath|math)).){{0,2000}}+\\end\{{\w+\*?\}}
            )
          | (?P<accent>[`'^~=."]|[uvHcdkr](?![A-Za-z]))(?:\ ?\{{(?P<braced>{_LETTER})\}}|\ ?(?P<bare>{_LETTER}))
          | (?P<layout>(?:begin|end)\{{(?:abstract|center|description|enumerate|itemize|quote)\}}|(?:item|par)\b)
          | (?:cite[a-z]{{0,6}}|(?:eq)?ref)(?:\[[^][]{{0,80}}\])?\{{(?P<reference>[^{{}}]{{1,300}})\}}
          | href\{{(?P<address>[^{{}}]{{1,500}})\}}\{{(?P<anchor>[^{{}}]{{1,500}})\}}
          | (?P<command>[A-Za-z]++)(?P<after>\{{\}}|\ ?\{{|\ )?
          | (?P<escaped>.)
        )
      | \{{ | \}}""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {**{sign: sign for sign in "%&#_${}"}, **dict.fromkeys(" \n,;:\\", " "), **dict.fromkeys("-/!@", "")}
_STYLES = frozenset(
    "bf bfseries em emph footnotesize hbox it itshape large mbox mkbibemph mkbibquote noindent normalfont protect "
    "relax rm sc scshape sf sl small text textbf textit textmd textnormal textrm textsc textsf textsl textsubscript "
    "textsuperscript texttt textup tt underline url xspace".split()
)
_LETTER_COMMANDS = frozenset("aa ae AE i j l L o O oe OE ss".split())
_SYMBOLS = {"deg": "°", "LaTeX": "LaTeX", "TeX": "TeX", "textless": "<", "textgreater": ">", "textbar": "|"}
# Braces that are notation: a set such as {0, 1} or {x | x > 0}, or a family of crystal planes such as {111}.
_NOTATION = re.compile(r"\{(?:[-\d]{3}|[^\s,{}]{1,3}(?:, ?[^\s,{}]{1,3})++|[a-z] ?[|:][^{}]{1,80})\}")
_TIE = re.compile(r"~(?:(?:(?<=\w\w~)|(?<=[\d.,$)]~))(?=[A-Za-z$(\[\\])|(?<=[A-Za-z]\.~)(?=\d))")
_DASH = re.compile(r"--++")
_JOINED = re.compile(r"(?:\d--\d|\b[A-ZÀ-Þ]\w*--[A-ZÀ-Þ])\Z")
_QUOTES = re.compile(r"``(?!`)([^`\"]{1,300}?)(''|\")")


def tex(text: str) -> list[Edit]:
    if "\\" not in text and "{" not in text:
        return []
    edits: list[Edit] = []
    # For each open brace, the edit that removes it, or None if it stays.
    groups: list[Edit | None] = []
    argument_at = -1
    for piece in _PIECE.finditer(text):
        kind = piece.lastgroup
        if kind == "formula" or kind == "display":
            continue
        start, end = piece.span()
        if piece[0] == "{":
            stays = start == argument_at or text[start - 1 : start] in ("^", "_") or _NOTATION.match(text, start)
            groups.append(None if stays or (groups and not groups[-1]) else (start, end, ""))
        elif piece[0] == "}":
            if groups and (opening := groups.pop()):
                edits += (opening, (start, end, ""))
            else:
                argument_at = end
        elif piece["after"] and piece["after"][-1] == "{":
            replacement = _command(piece)
            groups.append(None if replacement is None else (start, end, replacement))
        elif (replacement := _replacement(piece)) is not None:
            edits.append((start, end, replacement))
    edits.sort()
    return edits


def _replacement(piece: re.Match[str]) -> str | None:
    match piece.lastgroup:
        case "inline":
            return f"${piece['inline'].strip()}$"
        case "braced" | "bare":
            letter = (piece["braced"] or piece["bare"]).lstrip("\\")[0]
            return unicodedata.normalize("NFC", letter + _ACCENTS[piece["accent"]])
        case "layout":
            return PARAGRAPH
        case "reference":
            return f"[{piece['reference']}]"
        case "anchor":
            return piece["anchor"] if piece["anchor"] in piece["address"] else piece.expand(r"\g<anchor> (\g<address>)")
        case "escaped":
            return _ESCAPES.get(piece["escaped"])
    return _command(piece)


def _command(piece: re.Match[str]) -> str | None:
    name = piece["command"]
    before = piece.string[piece.start() - 1 : piece.start()]
    if name in _STYLES:
        if name == "textsuperscript" and before.isdigit() and not piece.string[piece.end() : piece.end() + 1].isalpha():
            return "^"
        return " " if piece["after"] == " " and before.isalnum() else ""
    symbol = _SYMBOLS.get(name) or _symbol(name)
    # TeX swallows the space after any command, but authors mean it to stay unless they are spelling a word.
    return symbol + " " if symbol and piece["after"] in (" ", " {") and name not in _LETTER_COMMANDS else symbol


@lru_cache(maxsize=4096)
def _symbol(name: str) -> str | None:
    symbol = getattr(_macros().get_macro_spec(name), "simplify_repl", None)
    return symbol if isinstance(symbol, str) and 0 < len(symbol) <= 3 and not symbol.startswith("%") else None


@cache
def _macros() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()


def punctuation(text: str) -> list[Edit]:
    """TeX's ties, dashes and quotes, where they cannot mean "about", a range or a derivative."""
    edits: list[Edit] = []
    if "~" in text:
        edits += [(*match.span(), " ") for match in _TIE.finditer(text)]
    if "--" in text:
        edits += [(*match.span(), dash) for match in _DASH.finditer(text) if (dash := _dash(match))]
    if "`" in text:
        for match in _QUOTES.finditer(text):
            edits += ((match.start(), match.start(1), "“"), (*match.span(2), "”"))
    if edits and ("$" in text or "\\" in text):
        masked = _PIECE.sub(lambda piece: "\0" * len(piece[0]), text)
        edits = [edit for edit in edits if masked[edit[0]] != "\0"]
    edits.sort()
    return edits


def _dash(match: re.Match[str]) -> str | None:
    """Two hyphens join names and numbers in TeX, but PubMed writes them for a dash between clauses."""
    if len(match[0]) == 2 and _JOINED.search(match.string, max(0, match.start() - 30), match.end() + 1):
        return "–"
    return "—" if len(match[0]) == 3 else None
