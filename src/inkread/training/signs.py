"""Signs that no pen corpus has, put together from characters that it has, and from plain lines."""

from __future__ import annotations

import random
from collections.abc import Callable
from random import gauss, uniform

import numpy as np
from numpy.typing import ArrayLike

from inkread.ink import Floats, Ink, rotation
from inkread.training.hands import Piece

Borrow = Callable[[str], Piece]
"""Gives real ink of an ASCII character."""

_PAIRS = {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
_MIDDLE = -0.65  # the height of a dash or an arrow


def fitted(ink: Ink, x: float, y: float, width: float, height: float) -> Ink:
    """The ink stretched into a box about (x, y). A negative size mirrors it."""
    low, high = ink.points.min(axis=0), ink.points.max(axis=0)
    size = np.maximum(high - low, 0.25 * (high - low).max() + 1e-6)
    return ink.moved((ink.points - (low + high) / 2) / size * (width, height) + (x, y))


def freehand(corners: ArrayLike, tremor: float = 0.03) -> Floats:
    """A stroke through the corners, each of its sides a little bent."""
    ends = np.asarray(corners, dtype=np.float64)
    along = np.linspace(0, 1, 8)[:, None]
    bends = np.random.normal(0, tremor, (len(ends) - 1, 1, 2))
    bends *= np.sqrt(np.hypot(*np.diff(ends, axis=0).T))[:, None, None]
    sides = ends[:-1, None] * (1 - along) + ends[1:, None] * along + bends * np.sin(np.pi * along)
    return sides.reshape(-1, 2)


def arrow_head(tip: Floats, direction: float, size: float) -> list[Floats]:
    """Open or closed, in one stroke or two."""
    spread = uniform(0.45, 1.0)
    barbs = np.array([(-1, -spread), (0, 0), (-1, spread)]) + np.random.normal(0, 0.13, (3, 2))
    left, point, right = (tip + size * barbs @ rotation(direction))[:: random.choice((1, 1, 1, -1))]
    form = random.random()
    if form < 0.15:
        return [freehand([left, point]), freehand([point, right][:: random.choice((1, -1))])]
    return [freehand([left, point, right, left] if form < 0.27 else [left, point, right])]


def rectangle(width: float, height: float, tremor: float = 0.04) -> list[Floats]:
    """From (0, 0) at the top left, in one stroke or up to four."""
    ring = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * (width, height)
    ring = ring + np.random.normal(0, tremor * np.sqrt(min(width, height)) * 1.5, (5, 2))
    ways = (
        [[0, 1, 2, 3, 4]],
        [[0, 3, 2, 1, 4]],
        [[0, 1], [4, 3, 2, 1]],
        [[0, 1, 2], [4, 3, 2]],
        [[0, 1], [4, 3, 2], [1, 2]],
        [[0, 1], [4, 3], [3, 2], [1, 2]],
    )
    return [freehand(ring[corners], tremor) for corners in random.choice(ways)]


def sign(character: str, borrow: Borrow) -> Ink:
    """A character of the alphabet that is neither ASCII nor a letter with marks."""
    if character in "→←↔↑↓⇒⇔":
        return _arrow(character)
    if character in _PAIRS:
        first, second = map(borrow, _PAIRS[character])
        shift = first.width - uniform(0.05, 0.3)
        return Ink.join([first.ink, second.ink.moved(second.ink.points + (shift, 0))])
    match character:
        case "•":
            return _bullet(borrow)
        case "✓":
            return Ink.of([_tick(uniform(1.2, 2.2))])
        case "☐" | "☑":
            side = uniform(1.2, 2.1)
            corner = (0, uniform(-0.1, 0.3) - side)
            box = [stroke + corner for stroke in rectangle(side * uniform(0.85, 1.2), side)]
            return Ink.of(box + (_box_mark(side) if character == "☑" else []))
    return Ink.join(_from_characters(character, borrow))


def _arrow(character: str) -> Ink:
    upright = character in "↑↓"
    length = uniform(1.4, 2.2) if upright else 1.3 + random.expovariate(0.9)
    head, start, tip = uniform(0.3, 0.7), np.zeros(2), np.array([length, 0.0])
    if character in "⇒⇔":
        apart, head, short = uniform(0.17, 0.3), head + 0.3, uniform(0.15, 0.7)
        left = short * (character == "⇔")
        strokes = [freehand([(left, y), (length - short, y)]) for y in (-apart, apart)]
    else:
        strokes = [freehand([start, tip - (uniform(-0.05, 0.2), 0)], 0.05)]
    heads = arrow_head(tip, 0, head)
    if len(strokes) == 1 and random.random() < 0.15:  # the pen stays down
        strokes, heads = [np.vstack([*strokes, *heads])], []
    strokes = (arrow_head(start, np.pi, head) if character in "↔⇔" else []) + strokes + heads
    if character in "←↑" and random.random() < 0.5:
        strokes = [stroke[::-1] for stroke in strokes[::-1]]
    turn = {"←": np.pi, "↑": -np.pi / 2, "↓": np.pi / 2}.get(character, 0) + gauss(0, 0.05)
    middle = (0, -0.9 if upright else _MIDDLE + gauss(0, 0.15))
    return Ink.of([(stroke - tip / 2) @ rotation(turn) + middle for stroke in strokes])


def _bullet(borrow: Borrow) -> Ink:
    """A dot, a small ring, or a ring that is filled in."""
    form, y = random.random(), _MIDDLE + gauss(0, 0.13)
    if form < 0.25:
        return fitted(borrow(".").ink, 0, y, uniform(0.03, 0.2), uniform(0.03, 0.2))
    size = random.triangular(0.15, 0.9, 0.35)
    if form < 0.5:
        return fitted(borrow("o").ink, 0, y, size, size * uniform(0.8, 1.2))
    angle = np.linspace(0, 2 * np.pi * uniform(1.4, 4.5), 50) + uniform(0, 6.3)
    radius = np.linspace(uniform(0.6, 1), uniform(0.1, 1), 50) + np.random.normal(0, 0.08, 50)
    coil = np.column_stack([np.cos(angle), np.sin(angle) * uniform(0.3, 1)]) * radius[:, None]
    return fitted(Ink.of([coil @ rotation(uniform(0, 3))]), 0, y, size * 1.2, size * 1.2)


def asterisk() -> Ink:
    """As large as a letter and on the line, as it is written for a bullet or in code."""
    count, size, y = random.choice((3, 3, 4)), uniform(0.45, 1.0), -uniform(0.6, 1.0)
    angles = np.random.permutation(count) * np.pi / count + random.choice((0, np.pi / 2))
    arms = [
        np.array([(-size, 0), (size, 0)]) @ rotation(angle + gauss(0, 0.15)) for angle in angles
    ]
    return Ink.of([freehand(arm + np.random.normal((0, y), 0.08)) for arm in arms])


def _tick(height: float) -> Floats:
    knee = uniform(0.2, 0.5)
    corners = [(0, -uniform(0.25, 0.5)), (knee, 0), (knee + uniform(0.5, 1.1), -1)]
    return freehand(np.array(corners) * height, 0.05)


def _box_mark(side: float) -> list[Floats]:
    if random.random() < 0.65:
        return [_tick(side * uniform(0.6, 1.2)) + (side * uniform(0, 0.2), -side * 0.15)]
    corners = np.array([[(0, -1), (1, 0)], [(1, -1), (0, 0)]]) + np.random.normal(0, 0.1, (2, 2, 2))
    return [freehand(ends * side) for ends in corners]


def _from_characters(character: str, borrow: Borrow) -> list[Ink]:
    def part(source: str, x: float, y: float, width: float, height: float) -> Ink:
        near = (x + uniform(-0.06, 0.06), y + uniform(-0.08, 0.08))
        return fitted(borrow(source).ink, *near, width * uniform(0.85, 1.15), height)

    match character:
        case "«" | "»":
            size, y = uniform(0.5, 0.9), -uniform(0.4, 0.9)
            source = "<" if character == "«" else ">"
            return [part(source, x, y, 0.45, size) for x in (0, uniform(0.3, 0.5))]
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
        case "×":
            y, size = -uniform(0.6, 0.9), uniform(0.6, 0.95)
            return [part(bar, 0, y, size, size) for bar in random.sample("/\\", 2)]
        case "±":
            return [part("+", 0, -1.0, 1.0, 1.0), part("-", 0, -uniform(0, 0.3), 1.0, 0.1)]
        case "≤" | "≥":
            angle = part("<" if character == "≤" else ">", 0, -0.95, 1.0, 0.9)
            sloping = part("\\" if character == "≤" else "/", 0, -0.3, 1.0, 0.4)
            return [angle, sloping if random.random() < 0.35 else part("-", 0, -0.15, 1.0, 0.1)]
        case "≠":
            return [part("=", 0, _MIDDLE, 1.1, 0.5), part("/", 0, _MIDDLE, uniform(0.2, 0.7), 1.5)]
        case "≈":
            return [part("~", 0, y, 1.2, 0.3) for y in (-0.9, -0.35)]
        case "§":
            return [part("s", 0, y, 0.8, 1.3) for y in (-1.2, -0.4)]
        case "µ":
            bowl = part("u", 0.5, -0.5, 1.0, 1.0)
            stem = freehand([(uniform(-0.5, 0), uniform(0.6, 1)), bowl[0][0]])
            joined = Ink.of([np.vstack([stem, bowl[0]]), *list(bowl)[1:]])
            return [joined] if random.random() < 0.7 else [Ink.of([stem[::-1]]), bowl]
    # Sharp s: a stem that rises from the baseline or below it into the bowls of a 3.
    bowls = part("3", 0.45, -0.92, 0.85, 1.85)
    stem = np.linspace((uniform(-0.25, 0), uniform(0, 0.9)), (-0.03, -1.4), 6)
    if random.random() < 0.3:
        return [Ink.of([stem[::-1]]), bowls]
    return [Ink.of([np.vstack([stem, bowls.points])])]
