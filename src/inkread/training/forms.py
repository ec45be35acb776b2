"""Forms that European schools teach and the mostly American corpus seldom has."""

import random
from random import uniform

import numpy as np

from inkread.ink import Floats, Ink
from inkread.training.hands import Piece
from inkread.training.signs import asterisk

_ALONG = np.linspace(0, 1, 9)[:-1, None]


def in_another_form(piece: Piece) -> Piece:
    """Mostly the piece as it is; sometimes with an upstroke, a bar or a hook, or drawn anew."""
    first, start = piece.text[0], piece.ink.points[0]
    if piece.text == "1" and len(piece.ink) == 1 and start[1] < -1.2 and piece.width < 0.5:
        if random.random() < 0.35:
            foot = start + (-uniform(0.4, 1.1), uniform(0.5, 1.5))
            return _led_in(piece, foot, (foot + start) / 2 + uniform(0, 0.15))
    elif piece.text in ("7", "z", "Z") and len(piece.ink) == 1:
        if random.random() < 0.2:
            middle = piece.ink.points[:, 1].min() * uniform(0.4, 0.55)
            bar = np.linspace((0.15 * piece.width, middle + 0.05), (piece.width, middle - 0.05), 6)
            return Piece.of(piece.text, Ink.of([*piece.ink, bar]))
    elif piece.text == "x" and random.random() < 0.15:
        return Piece.of("x", _two_arcs())
    elif piece.text == "*" and random.random() < 0.6:
        return Piece.of("*", asterisk())
    elif piece.text == "_" and random.random() < 0.5:  # on the line as often as under it
        return Piece.of("_", piece.ink.moved(piece.ink.points - (0, uniform(0, 0.35))))
    elif piece.text in ("[", "]", "(", ")", "<", ">", "/") and random.random() < 0.4:
        size = np.array([uniform(0.7, 1.3), uniform(0.6, 1.4)])
        return Piece.of(
            piece.text, piece.ink.moved((piece.ink.points + (0, 0.6)) * size - (0, 0.6))
        )
    elif piece.text == "0" and random.random() < 0.04:
        slash = np.linspace((piece.width, piece.ink.box.top), (0, 0), 8)
        return Piece.of("0", Ink.of([*piece.ink, slash]))
    elif piece.text == "9" and piece.ink.points[-1, 1] > -0.3 and random.random() < 0.25:
        end = piece.ink.points[-1]
        hook = end + np.array([(-0.15, 0.12), (-0.4, 0.16), (-0.7, 0.05)]) * uniform(0.7, 1.3)
        starts = np.append(piece.ink.starts[:-1], len(piece.ink.points) + len(hook))
        return Piece.of("9", Ink(np.vstack([piece.ink.points, hook]), starts))
    elif piece.text in ("-", "_", "=") and random.random() < 0.3:
        return Piece.of(piece.text, piece.ink.moved(piece.ink.points * (uniform(1, 2), 1)))
    elif (
        first in "mnvwyruipx"
        and start[0] < 0.5
        and -1.3 < start[1] < -0.5
        and random.random() < 0.1
    ):
        foot = np.array([start[0] - uniform(0.5, 1.1), uniform(-0.3, 0.1)])
        arches = first in "mnvwyx"
        bend = start + (-0.35, -0.55) if arches else np.array([start[0] - 0.15, foot[1]])
        return _led_in(piece, foot, bend)
    return piece


def _two_arcs() -> Ink:
    """An x as a reversed c and a c, back to back."""
    angles = np.linspace(-uniform(1.7, 2.4), uniform(1.7, 2.4), 14)
    arc = np.column_stack([(np.cos(angles) - 1) * uniform(0.25, 0.4), (np.sin(angles) - 1) / 2])
    return Ink.of([arc, arc * (-1, uniform(0.85, 1.15)) + (uniform(-0.1, 0.1), 0)])


def _led_in(piece: Piece, foot: Floats, bend: Floats) -> Piece:
    """With a curve from `foot` that is drawn towards `bend` and ends where the piece begins."""
    start = piece.ink.points[0]
    curve = (1 - _ALONG) ** 2 * foot + 2 * _ALONG * (1 - _ALONG) * bend + _ALONG**2 * start
    starts = np.append(0, piece.ink.starts[1:] + len(curve))
    return Piece.of(piece.text, Ink(np.vstack([curve, piece.ink.points]), starts), piece.spans)
