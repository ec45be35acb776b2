"""What people draw among their notes: rules, frames, arrows, braces, curves and strikes."""

from __future__ import annotations

import random
from random import gauss, randint, uniform

import numpy as np

from inkread.ink import Box, Floats, rotation
from inkread.training.signs import arrow_head, freehand, rectangle

Point = tuple[float, float] | Floats


def rule(start: Point, end: Point) -> Floats:
    """By hand, or with the app's ruler."""
    if random.random() < 0.25:
        return np.array([start, end], dtype=np.float64)
    return freehand(np.array([start, end]) + np.random.normal(0, 0.12, (2, 2)), 0.06)


def underline(left: float, right: float, y: float) -> list[Floats]:
    form = random.random()
    if form < 0.1:
        x = np.linspace(left, right, 12 + int(8 * (right - left)))
        return [np.column_stack([x, y + uniform(0.08, 0.25) * np.sin(x * uniform(3, 7))])]
    ends = (left + gauss(0, 0.4), right + gauss(0, 0.6))
    return [
        rule((ends[0], y + drop), (ends[1], y + drop)) for drop in (0, 0.35)[: 1 + (form > 0.82)]
    ]


def frame(box: Box, margin: float) -> list[Floats]:
    """A rectangle, an oval or a diamond around the box."""
    half = np.array([box.width, box.height]) / 2 + margin * np.random.uniform(0.7, 1.4, 2)
    centre, form = np.array([box.left + box.right, box.top + box.bottom]) / 2, random.random()
    if form < 0.55:
        tremor = random.choice((0, 0.04, 0.08))
        return [stroke + centre - half for stroke in rectangle(2 * half[0], 2 * half[1], tremor)]
    if form < 0.93:
        angle = uniform(0, 6.3) + np.linspace(0, uniform(5.9, 7.3), 40) * random.choice((1, -1))
        radius = 1.2 + uniform(0, 0.06) * np.sin(angle * uniform(0.7, 3) + uniform(0, 6))
        return [centre + np.column_stack([np.cos(angle), np.sin(angle)]) * half * radius[:, None]]
    corners = np.array([(0, -1), (-1, 0), (0, 1), (1, 0), (0, -1)]) * (1.5, 2) * half + centre
    return (
        [freehand(corners)]
        if random.random() < 0.5
        else [freehand(corners[:3]), freehand(corners[2:])]
    )


def connector(start: Point, end: Point) -> list[Floats]:
    """Straight, curved or with a corner; whole or dashed; with a head or two, or none."""
    first, last = np.asarray(start), np.asarray(end)
    along, form = np.linspace(0, 1, 40)[:, None], random.random()
    bend = (last - first) @ rotation(np.pi / 2) * gauss(0, 0.6 if form < 0.4 else 0.04)
    path = first * (1 - along) + last * along + bend * along * (1 - along)
    if form > 0.88:
        path = freehand(np.array([first, (first[0], last[1]), last]))
    strokes = dashed(path) if random.random() < 0.08 else [path]
    for tip, before in ((path[-1], path[-4]), (path[0], path[3]))[
        : random.choice((0, 1, 1, 1, 1, 2))
    ]:
        head = arrow_head(tip, float(np.arctan2(*(tip - before)[::-1])), uniform(0.35, 1.1))
        strokes += head
    return [np.vstack(strokes)] if len(strokes) == 2 and random.random() < 0.1 else strokes


def dashed(path: Floats) -> list[Floats]:
    """In dashes or dots."""
    along = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
    pitch, share = max(uniform(0.7, 2.0), along[-1] / 25), random.choice((0.03, 0.5, 0.6))
    spans = np.arange(0, along[-1] + 0.01, pitch)[:, None] + np.linspace(0, share * pitch, 3)
    dashes = np.stack([np.interp(spans, along, axis) for axis in path.T], axis=2)
    return list(dashes + np.random.normal(0, 0.06, (len(dashes), 1, 2)))


def brace(length: float) -> Floats:
    """Down from (0, 0), bulging to the right: curly, square or plain."""
    depth, along = uniform(0.4, 1.2), np.linspace(0, 1, 41)
    ends = np.minimum(np.minimum(along, 1 - along) * random.choice((8, 30)), 1) ** 0.5
    point = np.exp(-np.abs(along - uniform(0.4, 0.6)) * 30) * (random.random() < 0.7)
    return np.column_stack([depth * (ends + point), length * along])


def curve(width: float, height: float) -> Floats:
    """The graph of some function, up from y = 0."""
    x = np.linspace(0, 1, 50)
    y = np.sin(
        x[:, None] * np.random.uniform(1, random.choice((5, 14)), 2) + np.random.uniform(0, 6, 2)
    )
    y = y @ np.random.normal(0, 1, 2)
    return np.column_stack([x * width, (y.min() - y) / (np.ptp(y) + 1e-6) * height])


def hatching(x: float, y: float) -> list[Floats]:
    slant = np.array([uniform(0.4, 1.5), -uniform(1, 3)])
    starts = np.arange(randint(3, 8))[:, None] * (uniform(0.4, 1), gauss(0, 0.15)) + (x, y)
    strokes = [freehand([start, start + slant * uniform(0.7, 1.2)]) for start in starts]
    return strokes if random.random() < 0.7 else [np.vstack(strokes)]


def strike(box: Box) -> list[Floats]:
    """What cancels the writing in the box: lines through it, a cross or a scribble."""
    left, right, form = (
        box.left - uniform(-0.1, 0.5),
        box.right + uniform(-0.1, 0.5),
        random.random(),
    )
    middle = float(np.clip(-0.55, box.top, box.bottom))
    if form < 0.55 and box.width > 2.5:
        heights = middle + np.random.normal(0, 0.16, (random.choice((1, 1, 1, 2, 3)), 2))
        return [freehand([(left, first), (right, last)]) for first, last in heights]
    if form < 0.65:
        ends = ((box.top, box.bottom), (box.bottom, box.top))
        return [freehand([(left, first), (right, last)]) for first, last in ends]
    if form < 0.82:
        swings = randint(4, 9)
        x, y = np.resize([left, right], swings), middle + np.linspace(-0.6, 0.6, swings)
    else:
        swings = 5 + int(box.width * uniform(1.2, 3.5))
        x, y = (
            np.linspace(left, right, swings),
            middle + np.resize([-1, 1], swings) * uniform(0.6, 1.1),
        )
    return [freehand(np.column_stack([x, y]) + np.random.normal(0, 0.16, (swings, 2)))]
