"""Give each dot, bar, accent and comma to the line that it belongs to."""

from __future__ import annotations

import numpy as np

from inkread.ink import Indices
from inkread.layout.bands import Band
from inkread.layout.shapes import Shapes


def without_fragments(
    shapes: Shapes, bands: list[Band], largest: float
) -> tuple[list[Band], list[Indices]]:
    """Take out the accents, commas and quotation marks that were large enough to form a group."""
    small = [band for band in bands if len(band.strokes) <= 3]
    hosts = homes(shapes, [band.strokes for band in small], bands, largest)
    loose = [band for band, host in zip(small, hosts, strict=True) if host >= 0]
    taken = set(map(id, loose))
    return [band for band in bands if id(band) not in taken], [band.strokes for band in loose]


def homes(shapes: Shapes, marks: list[Indices], bands: list[Band], largest: float = 0) -> Indices:
    """For each small group of strokes, the band that it belongs to, or -1.

    Given `largest`, a group must be lighter than the band and at most so many spreads across.
    """
    if not marks:
        return np.empty(0, dtype=np.int64)
    boxes = np.array(
        [(*shapes.boxes[m, :2].min(axis=0), *shapes.boxes[m, 2:].max(axis=0)) for m in marks]
    )
    (x, y), (width, height) = (boxes[:, :2] + boxes[:, 2:]).T / 2, (boxes[:, 2:] - boxes[:, :2]).T
    mass = np.array([shapes.length[mark].sum() for mark in marks])
    first = np.array([mark.min() for mark in marks])
    best, found = np.full(len(marks), 1.0), np.full(len(marks), -1)
    for at, band in enumerate(bands):
        near = np.flatnonzero(np.abs(y - band.y.mean()) < 9 * band.spread + np.ptp(band.y))
        below = (y[near] - np.interp(x[near], band.x, band.y)) / band.spread
        beside = (
            np.maximum(band.x[0] - boxes[near, 2], boxes[near, 0] - band.x[-1]).clip(0)
            / band.spread
        )
        # Dots and accents float well above a line; commas hang a little below it.
        cost = np.hypot(np.maximum(-below / 6.0, below / 4.0), beside / (5 if largest else 9))
        follows = np.isin(first[near] - 1, band.strokes)
        cost *= np.where(follows, 0.65, 1)
        wide = width[near] / band.spread
        underline = (
            (wide > 4)
            & (below > 0.9)
            & (beside == 0)
            & (boxes[near, 0] < band.x[-1] - 3 * band.spread)
        )
        cost[
            (underline & (wide > 3 * height[near] / band.spread))
            | (wide > np.where(below < -1.3, 18, 12))
        ] = np.inf
        if largest:
            cost[
                (mass[near] > 0.45 * band.mass)
                | (
                    np.maximum(wide, height[near] / band.spread)
                    > np.where(follows & (below < -1.8), 9, largest)
                )
            ] = np.inf
        better = cost < best[near]
        best[near[better]], found[near[better]] = cost[better], at
    return found
