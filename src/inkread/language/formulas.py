"""Text that holds LaTeX between dollar signs, as technical prose and labelled notes do."""

import re

FORMULA = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$")
_WORD = re.compile(rf"(?:{FORMULA.pattern}|\S)+")
_SIGNS = {
    r"\to": "→",
    r"\rightarrow": "→",
    r"\leftarrow": "←",
    r"\Rightarrow": "⇒",
    r"\times": "×",
    r"\le": "≤",
    r"\leq": "≤",
    r"\ge": "≥",
    r"\geq": "≥",
    r"\neq": "≠",
    r"\ne": "≠",
    r"\pm": "±",
    r"\approx": "≈",
    r"\ldots": "...",
    r"\dots": "...",
}


def runs(text: str) -> list[tuple[str, bool]]:
    """Runs of whole words, each with whether it is mathematics. The two kinds take turns."""
    found: list[tuple[str, bool]] = []
    for word in _WORD.finditer(text):
        is_formula = bool(FORMULA.search(word[0]))
        if found and found[-1][1] == is_formula:
            found[-1] = (f"{found[-1][0]} {word[0]}", is_formula)
        else:
            found.append((word[0], is_formula))
    return found


def is_flat(text: str) -> bool:
    """Whether any formulas in it are rows of plain characters, which a reader of text can spell."""
    return "\n" not in FORMULA.sub(_plain, text)


def prose(text: str) -> list[str]:
    """The text with its flat formulas as plain characters, cut in pieces at the others."""
    pieces = FORMULA.sub(_plain, text).split("\n")
    return [piece for piece in (piece.lstrip(" .,").rstrip() for piece in pieces) if piece]


def _plain(formula: re.Match[str]) -> str:
    spelled = re.sub(r"\\[a-zA-Z]+", lambda sign: _SIGNS.get(sign[0], sign[0]), formula[1])
    return "\n" if re.search(r"[\\^_{]", spelled) else spelled
