"""Formulas set from LaTeX in one writer's characters, by a box layout. Sizes are in x-heights."""

from __future__ import annotations

import random
import re
from collections.abc import Mapping, Sequence
from random import gauss, uniform

import numpy as np

from inkread.ink import Ink
from inkread.training.hands import Piece
from inkread.training.signs import Borrow, fitted, freehand

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|\\.|\S")
_AXIS = -0.6  # the height of a fraction's bar
_SPELLED = re.compile(r"\\(a?(sin|cos|tan)h?|l(og|n|im)|exp|m(ax|in|od)|sup|inf|det|dim|gcd|arg)$")
_WITH_LIMITS = {r"\sum", r"\prod", r"\int", r"\bigcup", r"\lim", r"\max", r"\min", r"\sup"}
_ACCENTS = {
    r"\hat": "^",
    r"\bar": "-",
    r"\overline": "-",
    r"\tilde": "~",
    r"\vec": "→",
    r"\dot": ".",
}
_SAME = {
    r"\to": "→",
    r"\rightarrow": "→",
    r"\Rightarrow": "⇒",
    r"\implies": "⇒",
    r"\iff": "⇔",
    r"\le": "≤",
    r"\leq": "≤",
    r"\ge": "≥",
    r"\geq": "≥",
    r"\ne": "≠",
    r"\neq": "≠",
    r"\times": "×",
    r"\pm": "±",
    r"\approx": "≈",
    r"\cdot": "•",
    r"\{": "{",
    r"\}": "}",
    r"\mid": "|",
    r"\|": "|",
    r"\coloneqq": "=",
    r"\ell": "l",
    r"\dfrac": r"\frac",
}
_SPACED = {*"=<>+-→⇒⇔≤≥≠≈×±", r"\in", r"\subset", r"\sim", r"\equiv", r"\cup", r"\cap"}
_LOW_GREEK = re.compile(r"\\(alpha|(var)?epsilon|[nt]a?u|pi|sigma|omega|kappa|infty|in|circ|sim)$")
_HANGING_GREEK = re.compile(r"\\(gamma|eta|mu|rho|(var)?phi|chi|psi)$")


class Typesetter:
    def __init__(self, borrow: Borrow, symbols: Mapping[str, Sequence[Ink]]) -> None:
        """`symbols` has samples of LaTeX commands. Unknown commands are passed over."""
        self._borrow, self._symbols = borrow, symbols
        self._gap, self._script = uniform(0.05, 0.5), uniform(0.55, 0.9)
        self._tokens: list[str] = []

    def formula(self, latex: str) -> Piece | None:
        latex = re.sub(r"\\[lc]?dots[bc]?", "...", latex)
        self._tokens = [_SAME.get(token, token) for token in reversed(_TOKEN.findall(latex))]
        return self._grid("")

    def _grid(self, end: str) -> Piece | None:
        """Rows parted by `\\\\`, and their cells by `&`."""
        rows: list[list[Piece | None]] = [[]]
        while self._tokens:
            rows[-1].append(self._row(("&", "\\\\", end)))
            stop = self._tokens.pop() if self._tokens else end
            if stop == end:
                break
            rows += [[]] if stop == "\\\\" else []
        rows = [row for row in rows if any(row)]
        if len(rows) < 2:
            return (
                self._beside([cell for row in rows for cell in row if cell], 0.5) if rows else None
            )
        widths = np.zeros(max(map(len, rows)))
        for row in rows:
            widths[: len(row)] = np.maximum(widths[: len(row)], [c.width if c else 0 for c in row])
        lefts, y, inks = np.append(0, (widths + uniform(1, 3)).cumsum()), 0.0, []
        for row in rows:
            cells = [
                _moved(c.ink, x + gauss(0, 0.2), 0) for c, x in zip(row, lefts, strict=False) if c
            ]
            line = Ink.join(cells)
            inks.append(_moved(line, 0, y - line.box.top))
            y = inks[-1].box.bottom + uniform(0.5, 1.8)
        whole = Ink.join(inks)
        return Piece.of("", _moved(whole, 0, _AXIS - whole.box.height / 2))

    def _row(self, ends: tuple[str, ...]) -> Piece | None:
        atoms: list[Piece] = []
        while self._tokens and self._tokens[-1] not in ends:
            if self._tokens[-1] in "^_" and atoms:
                atoms[-1] = self._with_scripts(atoms[-1])
            elif atom := self._atom():
                atoms.append(atom)
        if not atoms:
            return None
        # Brackets grow with what is in the row.
        top, bottom = min(a.ink.box.top for a in atoms), max(a.ink.box.bottom for a in atoms)
        if bottom - top > 3.6:
            atoms = [
                self._tall(a.text, top, bottom) if a.text in set("()[]{}|") else a for a in atoms
            ]
        return self._beside(atoms, self._gap)

    def _atom(self) -> Piece | None:
        token = self._tokens.pop() if self._tokens else ""
        if token == "{":
            row = self._row(("}",))
            del self._tokens[-1:]
            return row
        if token.startswith(r"\begin"):
            return self._environment(token)
        if token in (r"\frac", r"\binom"):
            over, under = self._atom(), self._atom()
            return self._fraction(over, under) if over and under else over
        if token == r"\sqrt" or token in _ACCENTS:
            inner = self._atom()
            return inner and (
                self._root(inner) if token == r"\sqrt" else self._accented(inner, token)
            )
        if _SPELLED.match(token):
            word = self._beside([self._borrow(letter) for letter in token[1:]], 0.05)
            return Piece(token, word.ink, word.width)
        if token in self._symbols and len(token) > 1:
            return self._symbol(token)
        is_plain = len(token) == 1 and (token.isascii() or token in _SAME.values())
        return self._borrow(token) if is_plain and token not in "^_~&" else None

    def _symbol(self, command: str) -> Piece:
        ink, top, bottom = random.choice(self._symbols[command]), -1.8, 0.0
        if command in _WITH_LIMITS:
            reach = uniform(1.2, 2.6 if command == r"\int" else 1.7)
            top, bottom = _AXIS - reach, _AXIS + reach
        elif _LOW_GREEK.match(command) or command in _SPACED:
            top = -1.1
        elif _HANGING_GREEK.match(command):
            top, bottom = -1.0, 0.8
        width = min((bottom - top) * (ink.box.width + 1e-6) / (ink.box.height + 1e-6), 2.0)
        return Piece.of(command, fitted(ink, 0, (top + bottom) / 2, width, bottom - top))

    def _with_scripts(self, base: Piece) -> Piece:
        inks, box = [base.ink], base.ink.box
        stacked = base.text in _WITH_LIMITS and random.random() < (
            0.3 if base.text == r"\int" else 0.85
        )
        while self._tokens and self._tokens[-1] in "^_":
            above, script = self._tokens.pop() == "^", self._atom()
            if not script:
                continue
            ink = script.ink.moved(script.ink.points * self._script * uniform(0.85, 1.1))
            x = (box.width - ink.box.width) / 2 if stacked else box.right + uniform(-0.1, 0.35)
            clear = uniform(0.1, 0.6) if stacked else uniform(-0.7, 0.1)
            y = (
                min(box.top, -1.2) - clear - ink.box.bottom
                if above
                else box.bottom + clear - ink.box.top
            )
            inks.append(_moved(ink, x, y))
        return Piece.of("", Ink.join(inks))

    def _fraction(self, over: Piece, under: Piece) -> Piece:
        size = uniform(0.75, 1.0)
        top, bottom = (part.ink.moved(part.ink.points * size) for part in (over, under))
        half = max(top.box.width, bottom.box.width) / 2 * uniform(0.85, 1.1) + uniform(0.1, 0.5)
        bar = Ink.of([freehand([(-half, _AXIS), (half, _AXIS + gauss(0, 0.1))])])
        top = _moved(
            top, gauss(0, 0.2) - top.box.width / 2, _AXIS - uniform(0.1, 0.7) - top.box.bottom
        )
        bottom = _moved(
            bottom, gauss(0, 0.2) - bottom.box.width / 2, _AXIS + uniform(0.2, 0.9) - bottom.box.top
        )
        return Piece.of(
            "", Ink.join([top, bar, bottom] if random.random() < 0.8 else [bar, top, bottom])
        )

    def _root(self, inner: Piece) -> Piece:
        _, top, right, bottom = inner.ink.box
        top -= uniform(0.2, 0.7)
        corners = [(-1.2, bottom - 0.8), (-0.7, bottom + 0.1), (-0.3, top), (right + 0.2, top)]
        return Piece.of("", Ink.join([Ink.of([freehand(corners)]), inner.ink]))

    def _accented(self, inner: Piece, command: str) -> Piece:
        width = 0.05 if command == r"\dot" else inner.width + 0.1
        y = inner.ink.box.top - uniform(0.3, 0.7)
        mark = fitted(
            self._borrow(_ACCENTS[command]).ink, inner.width / 2, y, width, min(width, 0.4)
        )
        return Piece.of("", Ink.join([inner.ink, mark]))

    def _environment(self, opening: str) -> Piece | None:
        inner = self._grid(opening.replace("begin", "end"))
        sides = {"bma": "[]", "pma": "()", "vma": "||", "cas": "{"}.get(opening[7:10], "")
        if not inner or not sides:
            return inner
        first, *last = (self._tall(side, inner.ink.box.top, inner.ink.box.bottom) for side in sides)
        return self._beside([first, inner, *last], uniform(0.3, 1.0))

    def _tall(self, bracket: str, top: float, bottom: float) -> Piece:
        ink, height = self._borrow(bracket).ink, (bottom - top) * uniform(0.85, 1.15)
        return Piece.of("", fitted(ink, 0, (top + bottom) / 2, uniform(0.5, 1.1), height))

    def _beside(self, atoms: Sequence[Piece], gap: float) -> Piece:
        if len(atoms) == 1:
            return atoms[0]
        inks, x = [], 0.0
        for atom in atoms:
            room = (atom.text in _SPACED) * gap * uniform(1, 3) + (atom.text == ",") * gap
            inks.append(_moved(atom.ink, x + room, gauss(0, 0.1)))
            x += atom.width + 2 * room + gap * uniform(0.6, 1.4)
        return Piece.of("", Ink.join(inks))


def _moved(ink: Ink, x: float, y: float) -> Ink:
    return ink.moved(ink.points + (x, y))
