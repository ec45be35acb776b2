"""Ink that is not writing, from which the readers learn to read nothing."""

import random
from random import randint, uniform

import numpy as np

from inkread.ink import Floats, Ink


def doodle() -> Ink:
    """A scratch-out, a tangle, a spiral or a heap of lines, about as large as a word."""
    strokes = random.choice((_scratch, _scratch, _tangle, _spiral, _heap))()
    points = np.concatenate(strokes)
    size = np.ptp(points[:, 1]) / uniform(1.5, 3)
    return Ink.of(
        [(stroke - (points[:, 0].min(), points[:, 1].max())) / size for stroke in strokes]
    )


def _scratch() -> list[Floats]:
    swings = randint(6, 16)
    t = np.linspace(0, 1, 14 * swings)
    reach = np.interp(t, np.linspace(0, 1, swings), np.random.uniform(0.6, 1.2, swings))
    across, loop = reach * np.sin(np.pi * swings * t), np.cos(np.pi * swings * t) * uniform(0, 0.3)
    if random.random() < 0.5:
        return [np.column_stack([across * uniform(1.5, 4), loop + t * uniform(0.6, 1.5)])]
    return [
        np.column_stack([t * swings * uniform(0.03, 0.12) + loop + across * uniform(0, 1), across])
    ]


def _tangle() -> list[Floats]:
    t = np.linspace(0, uniform(25, 50), 250)[:, None, None]
    waves = np.sin(t * np.random.uniform(0.2, 1.3, (2, 4)) + np.random.uniform(0, 6.3, (2, 4)))
    return np.array_split(waves.sum(axis=2) * (uniform(1, 2), 1), randint(1, 3))


def _spiral() -> list[Floats]:
    t = np.linspace(0, uniform(22, 40), 160)[:: random.choice((1, -1))]
    radius = uniform(0.05, 1) + t / t.max()
    return [np.column_stack([np.cos(t) * uniform(0.8, 2), np.sin(t)]) * radius[:, None]]


def _heap() -> list[Floats]:
    corners = [np.random.uniform(0, 1, (randint(2, 5), 2)) * (2, 1) for _ in range(randint(4, 8))]
    return [np.linspace(ends[:-1], ends[1:], 10, axis=1).reshape(-1, 2) for ends in corners]
