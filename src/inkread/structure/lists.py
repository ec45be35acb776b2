"""Lists: which lines open an item, which go on with one, and how deep each is nested."""

from __future__ import annotations

import re
from collections.abc import Sequence

from inkread.document import Block, Item, Line
from inkread.layout.segmenter import Role
from inkread.structure.entries import Entry

# A year is no item's number, and the minus of a negative number no bullet.
_MARKER = re.compile(
    r"[•☐☑✓→↳◦▪‣]|[-*](?=[^\W\d]| \S)|[+>⇒°.#](?= \S)"
    r"|(?:\d{1,3}\.|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\))(?= \S|$)|\d{1,2}[.)](?=[^\W\d])"
)
_BOXES = {"☐": False, "☑": True, "✓": True}
_SURE_MARKERS = "•☐☑◦▪‣"
_ALSO_IN_PROSE = "+>⇒°.#"  # these open an item only beside another like them
_ALSO_IN_FORMULAS = "-+>⇒*→"
_IF_UNMARKED = 0.55  # the segmenter's odds at which a line is an item though no marker was read
_SURE_ITEM = _SURE_LABEL = 0.85
_INDENT = 2.0  # in heights of small letters


def marker_of(text: str) -> str:
    found = _MARKER.match(text)
    return found[0] if found else ""


def opens_item(entry: Entry, others: Sequence[Entry]) -> bool:
    """`others` are the lines around it."""
    line, marker = entry.line, marker_of(entry.line.text)
    if not marker or (line.unread and line.unread[0].place == 0):
        return entry.odds(Role.ITEM) > _IF_UNMARKED and _has_a_word(entry)
    if entry.odds(Role.LABEL) > _SURE_LABEL:
        return False
    if marker in _SURE_MARKERS or marker.endswith(")"):
        return len(line.pieces) > 1 or line.text != marker or marker.endswith(")")
    if marker in _ALSO_IN_FORMULAS and not _has_a_word(entry):
        return False
    if marker in _ALSO_IN_PROSE:
        return entry.odds(Role.ITEM) > _SURE_ITEM or any(
            other is not entry and marker_of(other.line.text) == marker for other in others
        )
    return len(line.pieces) > 1 or line.text != marker


def _has_a_word(entry: Entry) -> bool:
    return not entry.is_formula and bool(re.search(r"[^\W\d]{3}", entry.line.text))


def continues_item(entry: Entry, opening: Entry, unit: float) -> bool:
    indent = entry.body.left - opening.body.left
    if entry.is_formula or indent < -_INDENT * unit:
        return False
    is_lower = entry.line.text[:1].islower() and not entry.line.typed
    if entry.roles is None:
        return is_lower or indent > _INDENT * unit * 0.6
    return entry.odds(Role.CONTINUATION) > (0.3 if is_lower else 0.6) and "=" not in entry.line.text


def list_block(items: Sequence[Sequence[Entry]], unit: float) -> Block:
    """From the lines of each item."""
    lines: list[Line] = []
    found = []
    margins: list[float] = []
    for entries in items:
        left, marker = entries[0].body.left, marker_of(entries[0].line.text)
        while margins and left < margins[-1] - _INDENT * unit:
            margins.pop()
        if not margins or left > margins[-1] + _INDENT * unit:
            margins.append(left)
        margins[-1] = left  # a hand's margin drifts
        own = tuple(range(len(lines), len(lines) + len(entries)))
        found.append(Item(own, len(margins) - 1, marker, _BOXES.get(marker)))
        lines += [entry.line for entry in entries]
    return Block(tuple(lines), "list", items=tuple(found))
