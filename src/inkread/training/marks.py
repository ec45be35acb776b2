"""Accented letters and signs that no pen corpus has, put together from characters that it has."""

from __future__ import annotations

import random
import unicodedata
from collections.abc import Callable
from random import uniform

import numpy as np

from inkread.ink import Ink
from inkread.training.hands import Piece

Borrow = Callable[[str], Piece]
"""Gives real ink of an ASCII character."""

_BARRED = {"ø": "o/", "Ø": "O/", "ł": "l/", "Ł": "L/"}
_PAIRS = {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "«": "<<", "»": ">>"}
_OGONEK, _CEDILLA = "\u0328", "\u0327"


def base_and_mark(character: str) -> tuple[str, str]:
    """A letter without its accent or bar, and that mark, which may be empty."""
    parts = _BARRED.get(character) or unicodedata.normalize("NFD", character)
    return parts[0], parts[1:]


def compose_character(character: str, borrow: Borrow) -> Piece:
    """Ink for a character of the alphabet that is not ASCII."""
    base, mark = base_and_mark(character)
    if mark:
        return add_marks(borrow(base), character, borrow)
    return Piece.of(character, Ink.join(_sign(character, borrow)))


def add_marks(piece: Piece, text: str, borrow: Borrow) -> Piece:
    """Turn a piece with known spans into `text`, which differs from its own by marks alone."""
    assert piece.spans is not None
    ink = piece.ink
    for was, character, (left, right) in zip(piece.text, text, piece.spans, strict=True):
        if was == character:
            continue
        if was == "i":
            ink = _without_dot(ink, left, right)
        x, y = ink.points.T
        under = y[(x >= left) & (x <= right)]
        top = under.min() if len(under) else -1.0
        top = max(top, -1.3) if was in "aceinosuyz" else top
        mark = _mark(base_and_mark(character)[1], was, (left, top, right), borrow)
        ink = Ink.join([ink, mark])
    return Piece.of(text, ink, piece.spans)


def _without_dot(ink: Ink, left: float, right: float) -> Ink:
    boxes = ink.boxes()
    near = (boxes[:, 0] > left - 0.5) & (boxes[:, 2] < right + 0.9)
    dots = near & (boxes[:, 3] < -0.95) & (boxes[:, 3] - boxes[:, 1] < 0.7)
    return ink if dots.all() else ink.take(np.flatnonzero(~dots))


def _fitted(ink: Ink, x: float, y: float, width: float, height: float) -> Ink:
    """The ink stretched into a box about (x, y). A negative size mirrors it."""
    low, high = ink.points.min(axis=0), ink.points.max(axis=0)
    size = np.maximum(high - low, 0.25 * (high - low).max() + 1e-6)
    return ink.moved((ink.points - (low + high) / 2) / size * (width, height) + (x, y))


def _mark(mark: str, base: str, place: tuple[float, float, float], borrow: Borrow) -> Ink:
    left, top, right = place
    x = (left + right) / 2 + random.gauss(0, 0.12)
    if mark == "/":
        if base in "oO":
            return _fitted(
                borrow("/").ink, x, top / 2, right - left + 0.2, -top * uniform(1.1, 1.6)
            )
        x = left + 0.15 if base == "L" else x
        return _fitted(
            borrow("/").ink, x, top * uniform(0.45, 0.7), uniform(0.6, 1), uniform(0.2, 0.6)
        )
    if mark == _CEDILLA:
        hook = borrow(random.choice(",,)s?5")).ink.take([0])
        return _fitted(hook, x, uniform(0.2, 0.45), uniform(0.2, 0.45), uniform(0.45, 0.8))
    if mark == _OGONEK:
        hook = borrow(random.choice("c(")).ink
        return _fitted(hook, right - uniform(0, 0.25), 0.3, uniform(0.25, 0.5), uniform(0.45, 0.7))

    x += uniform(0, 0.2)
    width, height = uniform(0.25, 0.7), uniform(0.3, 0.65)
    y = top - uniform(0.15, 0.55) - height / 2
    if mark in "\u0308\u0307":
        apart = uniform(0.17, 0.36)
        tick = random.choice("..'")
        size = uniform(0.02, 0.14) if tick == "." or mark == "\u0307" else uniform(0.15, 0.45)
        offsets = (-apart, apart) if mark == "\u0308" else (0.0,)
        return Ink.join(
            [
                _fitted(borrow(tick).ink, x + dx, y + uniform(0, 0.12), min(size, 0.12), size)
                for dx in offsets
            ]
        )
    source, stretch_x, stretch_y = {
        "\u0301": ("/", 1, 1),
        "\u0300": ("\\", 1, 1),
        "\u0302": ("^", 1.4, 0.9),
        "\u030c": ("v", 1.3, 0.9),
        "\u0303": ("~", 1.9, 0.5),
        "\u030a": ("o", 0.9, 0.9),
    }[mark]
    ink = _fitted(borrow(source).ink, x, y, width * stretch_x, height * stretch_y)
    if source == "/" and random.random() < 0.4:
        return ink.moved(ink.points[::-1].copy()) if len(ink) == 1 else ink
    return ink


def _sign(character: str, borrow: Borrow) -> list[Ink]:
    def part(source: str, x: float, y: float, width: float, height: float) -> Ink:
        near = (x + uniform(-0.06, 0.06), y + uniform(-0.08, 0.08))
        return _fitted(borrow(source).ink, *near, width * uniform(0.85, 1.15), height)

    if character in "«»":
        size, y = uniform(0.5, 0.9), -uniform(0.4, 0.9)
        return [part(_PAIRS[character][0], x, y, 0.45, size) for x in (0, uniform(0.3, 0.5))]
    if character in _PAIRS:
        first, second = map(borrow, _PAIRS[character])
        shift = first.width - uniform(0.05, 0.3)
        return [first.ink, second.ink.moved(second.ink.points + (shift, 0))]
    match character:
        case "°":
            return [part("o", 0, -uniform(1.5, 1.9), 0.5, uniform(0.4, 0.6))]
        case "¿":
            return [part("?", 0, -uniform(0.2, 0.8), -0.9, -1.8)]
        case "¡":
            return [part("!", 0, -uniform(0.1, 0.5), -0.3, -1.9)]
        case "€":
            return [part("C", 0, -0.9, 1.2, 1.8), part("=", -0.2, -0.9, 1.2, 0.4)]
        case "£":
            # A hook, a stem and a foot in one stroke, then the bar.
            stem = np.vstack([part("(", 0.1, -0.9, 0.5, 1.8)[0], part("~", 0.3, 0, 1.2, 0.15)[0]])
            hook = np.array([[0.75, -1.45], [0.62, -1.75]]) + np.random.normal(0, 0.05, (2, 2))
            return [Ink.of([np.vstack([hook, stem])]), part("-", 0, -0.85, 0.9, 0.15)]
    # Sharp s: a stem that rises from the baseline or below it into the bowls of a 3.
    bowls = part("3", 0.45, -0.92, 0.85, 1.85)
    stem = np.linspace((uniform(-0.25, 0), uniform(0, 0.9)), (-0.03, -1.4), 6)
    if random.random() < 0.3:
        return [Ink.of([stem[::-1]]), bowls]
    return [Ink.of([np.vstack([stem, bowls.points])])]
