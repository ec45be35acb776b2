"""Groups of strokes with a middle line, and the ways in which they merge into whole lines."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkread.ink import Floats, Indices
from inkread.layout.phrases import Phrases, join_phrases
from inkread.layout.shapes import Shapes


@dataclass(frozen=True, slots=True)
class Band:
    """The middle of a group of strokes from left to right, and the spread about it."""

    strokes: Indices
    x: Floats
    y: Floats
    spread: float
    mass: float

    @classmethod
    def of(cls, shapes: Shapes, strokes: Indices) -> Band:
        weight, (x, y) = shapes.length[strokes] + 1e-12, shapes.middle[strokes].T
        left, right = shapes.boxes[strokes, 0].min(), shapes.boxes[strokes, 2].max()
        within = weight @ shapes.spread[strokes] ** 2 / weight.sum()
        reach = 14 * np.sqrt(within) + 1e-9
        knots = np.linspace(left, right, int(min(2 + (right - left) / reach, 200)))
        pull = weight / (1 + ((knots[:, None] - x) / reach) ** 4)
        middles = pull @ y / pull.sum(axis=1)
        between = weight @ (y - np.interp(x, knots, middles)) ** 2 / weight.sum()
        return cls(strokes, knots, middles, float(np.sqrt(within + between)) + 1e-9, weight.sum())

    @property
    def body(self) -> Floats:
        middle = self.y.mean()
        return np.array([self.x[0], middle - self.spread, self.x[-1], middle + self.spread])


def absorbed(shapes: Shapes, bands: list[Band]) -> list[Band]:
    """Merge each band that lies within a heavier one, such as a tall capital or tiny letters."""
    bands = sorted(bands, key=lambda band: -band.mass)
    left, right, middle, spread = np.array(
        [(b.x[0], b.x[-1], b.y.mean(), b.spread) for b in bands]
    ).T
    groups, home = [[band.strokes] for band in bands], list(range(len(bands)))
    for at, band in enumerate(bands):
        reach = np.minimum(spread[:at], band.spread)
        near = (left[:at] - 4 * reach < right[at]) & (right[:at] + 4 * reach > left[at])
        near &= (np.abs(middle[:at] - middle[at]) < 12 * spread[:at]) & (
            band.spread < 3 * spread[:at]
        )
        near &= (spread[:at] < 5.5 * band.spread) | (band.mass < 30 * band.spread)
        offsets = {}
        for other in np.flatnonzero(near).tolist():
            x = (max(left[at], left[other]) + min(right[at], right[other])) / 2
            apart = abs(np.interp(x, band.x, band.y) - np.interp(x, bands[other].x, bands[other].y))
            inside = left[other] < left[at] and right[at] < right[other] and len(band.strokes) <= 2
            apart -= band.spread if inside else 0  # a g or a t whose tail outweighs its body
            offsets[other] = apart / max(spread[other], (spread[other] + band.spread) / 2)
        if offsets and min(offsets.values()) < 2.0:
            home[at] = home[min(offsets, key=offsets.__getitem__)]
            groups[home[at]].append(band.strokes)
    return [
        Band.of(shapes, np.concatenate(groups[at])) if groups[at][1:] else band
        for at, band in enumerate(bands)
        if home[at] == at
    ]


def with_gaps_filled(shapes: Shapes, bands: list[Band], wavy: Indices) -> list[Band]:
    """Merge what was written in its turn into a gap of a line, however low it is.

    A hasty "nnin" can be a tenth as high as its line. The `wavy` strokes, which were too low to be
    taken for letters at all, join in the same way or not at all.
    """
    owner = {stroke: at for at, band in enumerate(bands) for stroke in band.strokes.tolist()}
    written = sorted(owner)
    members = {at: [band.strokes] for at, band in enumerate(bands)}
    for at, band in enumerate([*bands, *(Band.of(shapes, stroke) for stroke in wavy[:, None])]):
        host = owner[written[max(bisect_left(written, band.strokes.min()) - 1, 0)]]
        line, (left, right) = bands[host], band.x[[0, -1]]
        if host not in members or line.mass <= band.mass or host == at:
            continue
        boxes = shapes.boxes[line.strokes]
        covered = (np.minimum(boxes[:, 2], right) - np.maximum(boxes[:, 0], left)).clip(0).sum()
        apart = abs(band.y.mean() - np.interp((left + right) / 2, line.x, line.y))
        inside = line.x[0] < left and right < line.x[-1]
        if inside and apart < 1.5 * line.spread and covered < 0.6 * (right - left):
            members[host] += members.pop(at, [band.strokes])
    return [
        Band.of(shapes, np.concatenate(parts)) if parts[1:] else bands[at]
        for at, parts in members.items()
    ]


def joined(shapes: Shapes, bands: list[Band]) -> list[Band]:
    ends = np.array([(b.x[0], b.x[-1], b.y[0], b.y[-1], b.spread) for b in bands])
    # A word such as "some" has no tall letter, and is not as small as its spread says.
    usual = np.median(ends[:, 4].repeat([len(band.strokes) for band in bands]))
    ends[:, 4] = np.maximum(ends[:, 4], np.minimum(1.6 * ends[:, 4], 0.85 * usual))
    owner = sorted(
        (stroke, at) for at, band in enumerate(bands) for stroke in band.strokes.tolist()
    )
    return [
        Band.of(shapes, np.concatenate([bands[at].strokes for at in line]))
        if line[1:]
        else bands[line[0]]
        for line in join_phrases(Phrases(*ends.T), set(pairwise(at for _, at in owner)))
    ]


def adjoined(shapes: Shapes, bands: list[Band], doubtful: Indices) -> list[Band]:
    """Merge neighbours of very unequal size where the pen went straight from one to the other.

    That is how a tall letter stands among tiny ones. The `doubtful` strokes, which were taken for
    drawing, join in the same way or not at all.
    """
    groups = [*bands, *(Band.of(shapes, np.array([stroke])) for stroke in doubtful)]
    owner = {stroke: at for at, band in enumerate(groups) for stroke in band.strokes.tolist()}
    home = list(range(len(groups)))

    def root(at: int) -> int:
        return at if home[at] == at else root(home[at])

    for pair in pairwise(sorted(owner)):
        small, tall = sorted(
            pair, key=lambda stroke: (owner[stroke] >= len(bands), groups[owner[stroke]].spread)
        )
        writing, other = owner[small], owner[tall]
        if root(writing) == root(other) or writing >= len(bands):
            continue
        band, (left, top, right, bottom) = groups[writing], shapes.boxes[tall]
        gap = max(left - shapes.boxes[small, 2], shapes.boxes[small, 0] - right) / band.spread
        reaches = top - band.spread < np.interp(left, band.x, band.y) < bottom + 1.5 * band.spread
        letter_sized = bottom - top < 19 * band.spread and (
            other >= len(bands) or groups[other].spread > 1.5 * band.spread
        )
        shared = min(band.x[-1], groups[other].x[-1]) - max(band.x[0], groups[other].x[0])
        beside = shared < 6 * band.spread or groups[other].mass < 0.7 * band.mass * (
            right - left < 12 * band.spread
        )
        if gap < 4 and reaches and letter_sized and beside:
            first, second = sorted((root(writing), root(other)))
            home[second] = first
    members = defaultdict(list)
    for at, band in enumerate(groups):
        members[root(at)].append(band)
    return [
        Band.of(shapes, np.concatenate([band.strokes for band in parts])) if parts[1:] else parts[0]
        for at, parts in members.items()
        if at < len(bands)
    ]
