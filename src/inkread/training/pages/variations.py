"""Vary a whole page: its geometry, and the order and direction of its strokes."""

import random
from random import gauss, uniform

import numpy as np

from inkread.ink import Indices, Ink, rotation
from inkread.layout.segmenter import Kind
from inkread.training.pages.sketch import NO_LINE, Sketch


def rearranged(page: Sketch) -> Sketch:
    """A real page with some lines and drawing left out, and the rest moved and resized a little."""
    count = page.lines.max() + 2
    kept = np.random.random(count) > random.choice((0, 0, 0.15, 0.4))
    page = page.take(np.flatnonzero(kept[page.lines])) if kept[page.lines].any() else page
    line = page.lines.repeat(page.ink.counts)
    points, loose = page.ink.points, uniform(0, 1)
    middles = np.column_stack([np.bincount(line + 1, axis, count) for axis in points.T])
    middles = (middles / np.bincount(line + 1, minlength=count).clip(1)[:, None])[line + 1]
    sizes = np.exp(np.random.normal(0, 0.07 * loose, (count, 2)))[line]
    moved = (
        middles + (points - middles) * sizes + np.random.normal(0, 0.25 * loose, (count, 2))[line]
    )
    points = np.where(line[:, None] == NO_LINE, points, moved)
    shake = np.random.normal(0, 0.07 * loose, (len(page.ink), 2)).repeat(page.ink.counts, axis=0)
    return page.with_points(points + shake)


def varied(page: Sketch) -> Sketch:
    points = page.ink.points
    waves = np.sin(points @ np.random.normal(0, 1.2, (2, 3)) + np.random.uniform(0, 6.3, 3))
    points = points + waves @ np.random.normal(0, uniform(0, 0.07), (3, 2))
    shear = np.array([[np.exp(gauss(0, 0.2)), 0], [gauss(0, 0.1), 1]])
    page = page.with_points(
        points @ shear @ rotation(gauss(0, 0.1 if random.random() < 0.2 else 0.025))
    )
    page = page.take(_order(page))
    if random.random() < 0.2:
        backwards = np.random.random(len(page.ink)) < uniform(0, 0.6)
        ink = Ink.of([s[::-1] if flip else s for s, flip in zip(page.ink, backwards, strict=True)])
        page = page.with_points(ink.points)
    return page


def _order(page: Sketch) -> Indices:
    count, boxes, way = len(page.ink), page.ink.boxes(), random.random()
    times = np.arange(count, dtype=np.float64)
    if way < 0.09:
        return np.random.permutation(count)
    if way < 0.13:  # as an app's spatial index holds them, or backwards
        return random.choice((boxes[:, 0], boxes[:, 1], -times)).argsort()
    if way < 0.3:  # lines in any order
        times += count * np.random.permutation(page.lines.max() + 2)[page.lines]
    if random.random() < 0.3:
        times += count * uniform(0, 1) * (page.kinds == Kind.DRAWING)
    if random.random() < 0.25:  # dots and bars when the line is done
        ends = np.zeros(page.lines.max() + 2)
        np.maximum.at(ends, page.lines, times)
        late = (boxes[:, 3] - boxes[:, 1] < 0.4) & (page.lines != NO_LINE)
        times = np.where(late, ends[page.lines] + 0.5, times)
    for _ in range(np.random.poisson(count / 80)):  # late additions
        start = random.randrange(count)
        times[start : start + random.choice((1, 1, 2, 4, 9))] += random.choice(
            (30, count)
        ) * uniform(0, 1)
    return times.argsort(kind="stable")
