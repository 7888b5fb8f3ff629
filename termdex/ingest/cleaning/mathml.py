"""A formula in MathML, or in JATS's wrappers for TeX, as one line of text."""

import re

_PIECE = re.compile(r"<(/?)(?:\w+:)?([A-Za-z][\w-]*+)(?:\s[^<>]*?)?(/?)>|<!\[CDATA\[|\]\]>|<\?[^<>]*>|([^<\]]+|.)")
_TOKENS = frozenset(("mi", "mn", "mo", "ms", "mtext", "tex-math"))
_MARKS = {".": "\u0307", "˙": "\u0307", "¯": "\u0304", "‾": "\u0304", "^": "\u0302", "~": "\u0303", "→": "\u20d7"}
# An invisible separator, so that one outside its element is cleaned away.
_PRESCRIPTS = "\u2063"
_EMPTY = {"mspace": " ", "mprescripts": _PRESCRIPTS}
# Deeper elements count as plain rows, so that no text is copied more than this many times.
_MAX_DEPTH = 50


def formula_text(markup: str) -> str:
    stack: list[tuple[str, list[str]]] = [("", [])]
    too_deep = 0
    for closing, name, empty, text in _PIECE.findall(markup):
        if text:
            if stack[-1][0] in _TOKENS or not text.isspace():
                stack[-1][1].append(text)
        elif empty:
            stack[-1][1].append(_EMPTY.get(name, ""))
        elif name and (too_deep or (not closing and len(stack) > _MAX_DEPTH)):
            too_deep += -1 if closing else 1
        elif name and not closing:
            stack.append((name, []))
        elif name and len(stack) > 1:
            element = _element(*stack.pop())
            stack[-1][1].append(element)
    return "".join(part for _, parts in stack for part in parts)


def _element(name: str, parts: list[str]) -> str:
    match name, parts:
        case "annotation" | "annotation-xml", _:
            return ""
        case "alternatives", _:
            return min(filter(str.strip, parts), key=lambda part: "\\" in part or "$" in part, default="")
        case "tex-math", _:
            # Publishers wrap each formula in a whole LaTeX document.
            tex = "".join(parts).rpartition("\\begin{document}")[2].partition("\\end{document}")[0].strip().strip("$")
            return tex if tex.startswith(("\\(", "\\[")) or not tex.strip() else f"${tex.strip()}$"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msup", [base, power] if base and any(map(str.isalnum, power)) and power[-1] not in "+-−":
            return f"{base}^{_grouped(power)}"
        case "msubsup", [base, index, power]:
            return base + index + _element("msup", [" ", power]).lstrip()
        case "mover", [base, mark] if mark in _MARKS:
            return base + _MARKS[mark]
        case "mmultiscripts", [base, *scripts] if _PRESCRIPTS in scripts:
            at = scripts.index(_PRESCRIPTS)
            return "".join([*scripts[at + 1 :], base, *scripts[:at]])
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mfenced", _:
            return f"({', '.join(parts)})"
        case "mtr" | "mtable", _:
            return " ".join(parts)
        case "mi" | "mn" | "mo", _:
            return "".join(parts).strip()
    return "".join(parts)


def _grouped(text: str) -> str:
    return text if text.lstrip("-−").replace(".", "").isalnum() else f"({text})"
