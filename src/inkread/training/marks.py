"""Accented letters, which no pen corpus has, from plain ones and parts of other characters."""

from __future__ import annotations

import random
from random import uniform

import numpy as np

from inkread.ink import Ink
from inkread.training.hands import Piece
from inkread.training.latin import BAR, NO_DOT, SLASH, base_and_marks
from inkread.training.signs import Borrow, fitted, sign

_CEDILLA, _COMMA_BELOW, _OGONEK, _DOT_BELOW = "\u0327", "\u0326", "\u0328", "\u0323"
_HORN, _CARON, _CIRCUMFLEX, _DOUBLE_ACUTE = "\u031b", "\u030c", "\u0302", "\u030b"
_DIAERESIS, _DOT = "\u0308", "\u0307"
_NOT_ABOVE = SLASH + BAR + NO_DOT + _CEDILLA + _COMMA_BELOW + _OGONEK + _DOT_BELOW + _HORN
# The characters that a mark above may be cut from, and how much wider and taller it is than most.
_ABOVE = {
    "\u0301": ("/", 1, 1),
    "\u0300": ("\\", 1, 1),
    _CIRCUMFLEX: ("^", 1.4, 0.9),
    _CARON: ("v", 1.3, 0.9),
    "\u0306": ("uUv", 1.4, 0.7),
    "\u0303": ("~", 1.9, 0.5),
    "\u030a": ("o", 0.9, 0.9),
    "\u0309": ("?)", 0.8, 1.1),
}


def compose_character(character: str, borrow: Borrow) -> Piece:
    """Ink for a character of the alphabet that is not ASCII."""
    base, marks = base_and_marks(character)
    if marks:
        return add_marks(borrow(base), character, borrow)
    return Piece.of(character, sign(character, borrow))


def add_marks(piece: Piece, text: str, borrow: Borrow) -> Piece:
    """Turn a piece with known spans into `text`, which differs from its own by marks alone."""
    assert piece.spans is not None
    ink = piece.ink
    for was, character, (left, right) in zip(piece.text, text, piece.spans, strict=True):
        if was == character:
            continue
        marks = base_and_marks(character)[1]
        if was == "i" and marks != _DOT_BELOW:
            ink = _without_dot(ink, left, right)
        x, y = ink.points.T
        under = y[(x >= left) & (x <= right)]
        top = under.min() if len(under) else -1.0
        top = max(top, -1.3) if was in "acegimnorsuyz" else top
        for mark in marks.replace(NO_DOT, ""):
            if mark in _NOT_ABOVE:
                drawn = _attached(mark, was, (left, top, right), borrow)
            else:
                drawn = _above(mark, was, (left, top, right), borrow)
                # A tone goes on top of the first mark or, beside a circumflex, to its right.
                if mark == _CIRCUMFLEX and random.random() < 0.6:
                    left = right = drawn.box.right + 0.1
                    top = drawn.box.bottom
                else:
                    top = drawn.box.top + 0.15
            ink = Ink.join([ink, drawn])
    return Piece.of(text, ink, piece.spans)


def _without_dot(ink: Ink, left: float, right: float) -> Ink:
    boxes = ink.boxes()
    near = (boxes[:, 0] > left - 0.5) & (boxes[:, 2] < right + 0.9)
    dots = near & (boxes[:, 3] < -0.95) & (boxes[:, 3] - boxes[:, 1] < 0.7)
    return ink if dots.all() else ink.take(np.flatnonzero(~dots))


def _attached(mark: str, base: str, place: tuple[float, float, float], borrow: Borrow) -> Ink:
    """A mark through the letter, under it or at its side."""
    left, top, right = place
    x = (left + right) / 2 + random.gauss(0, 0.12)
    if mark == SLASH and base in "oO":
        return fitted(borrow("/").ink, x, top / 2, right - left + 0.2, -top * uniform(1.1, 1.6))
    if mark in SLASH + BAR:
        x = left + 0.15 if base in "LD" else right - 0.2 if base == "d" else x
        y = top * (uniform(0.7, 0.85) if base == "d" else uniform(0.45, 0.7))
        source, height = ("/", uniform(0.2, 0.6)) if mark == SLASH else ("-", 0.1)
        return fitted(borrow(source).ink, x, y, uniform(0.6, 1), height)
    if mark == _OGONEK:
        hook = borrow(random.choice("c(")).ink
        return fitted(hook, right - uniform(0, 0.25), 0.3, uniform(0.25, 0.5), uniform(0.45, 0.7))
    if mark == _DOT_BELOW:
        y = uniform(0.3, 0.6) + 0.3 * (base == "y")
        return fitted(borrow(".").ink, x, y, uniform(0.02, 0.14), uniform(0.02, 0.14))
    if mark == _HORN:
        hook = borrow(random.choice(",)")).ink.take([0])
        return fitted(hook, right + uniform(0, 0.15), top - 0.1, uniform(0.2, 0.4), 0.5)
    sources, y = (",,)s?5", uniform(0.2, 0.45)) if mark == _CEDILLA else (",", uniform(0.45, 0.7))
    hook = borrow(random.choice(sources)).ink.take([0])
    return fitted(hook, x, y, uniform(0.2, 0.45), uniform(0.45, 0.8))


def _above(mark: str, base: str, place: tuple[float, float, float], borrow: Borrow) -> Ink:
    left, top, right = place
    if mark == _CARON and base in "dt":  # beside a tall stem it is more often an apostrophe
        tick = borrow(random.choice(",'v")).ink
        return fitted(tick, right + uniform(0.15, 0.35), top + 0.1, 0.25, uniform(0.35, 0.6))
    x = (left + right) / 2 + random.gauss(0.1, 0.14)
    width, height = uniform(0.25, 0.7), uniform(0.3, 0.65)
    y = top - uniform(0.15, 0.55) - height / 2
    if mark in _DIAERESIS + _DOT + _DOUBLE_ACUTE:
        apart, source = uniform(0.17, 0.36), random.choice("..'")
        size = uniform(0.02, 0.14) if source == "." or mark == _DOT else uniform(0.15, 0.45)
        source, width, height = (
            ("/", 0.25, height + 0.15) if mark == _DOUBLE_ACUTE else (source, min(size, 0.12), size)
        )
        offsets = (0.0,) if mark == _DOT else (-apart, apart)
        ticks = [(x + dx, y + uniform(0, 0.12)) for dx in offsets]
        return Ink.join([fitted(borrow(source).ink, *at, width, height) for at in ticks])
    sources, stretch_x, stretch_y = _ABOVE[mark]
    ink = borrow(source := random.choice(sources)).ink
    ink = ink.take([0]) if source in "?uU" else ink
    ink = fitted(ink, x, y, width * stretch_x, height * stretch_y)
    if source == "/" and random.random() < 0.4:
        return ink.moved(ink.points[::-1].copy()) if len(ink) == 1 else ink
    return ink
