"""Find the lines in a page of ink."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkread.ink import Floats, Indices, Ink, rotation
from inkread.layout.clusters import cluster
from inkread.layout.drawings import drawn_strokes
from inkread.layout.phrases import Phrases, join_phrases
from inkread.layout.shapes import Shapes


@dataclass(frozen=True, slots=True)
class InkLine:
    strokes: Indices
    """In the order of writing."""
    body: Floats
    """The left, top, right and bottom of its small letters, on the page turned upright."""


@dataclass(frozen=True, slots=True)
class _Band:
    """The middle of a group of strokes from left to right, and the spread about it."""

    strokes: Indices
    x: Floats
    y: Floats
    spread: float
    mass: float

    @classmethod
    def of(cls, shapes: Shapes, strokes: Indices) -> _Band:
        weight, (x, y) = shapes.length[strokes] + 1e-12, shapes.middle[strokes].T
        left, right = shapes.boxes[strokes, 0].min(), shapes.boxes[strokes, 2].max()
        within = weight @ shapes.spread[strokes] ** 2 / weight.sum()
        reach = 14 * np.sqrt(within) + 1e-9
        knots = np.linspace(left, right, int(min(2 + (right - left) / reach, 200)))
        pull = weight / (1 + ((knots[:, None] - x) / reach) ** 4)
        middles = pull @ y / pull.sum(axis=1)
        between = weight @ (y - np.interp(x, knots, middles)) ** 2 / weight.sum()
        return cls(strokes, knots, middles, float(np.sqrt(within + between)) + 1e-9, weight.sum())


def writing_direction(ink: Ink) -> float:
    """The way that the pen advances, in radians clockwise from left-to-right; 0 if unclear."""
    boxes = ink.boxes()
    sizes = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    moves = np.diff(boxes[:, :2] + boxes[:, 2:], axis=0) / 2
    far = np.hypot(*moves.T)
    # Moves to the next letter or word count; those back to the margin do not.
    onward = moves[far < 1.2 * (sizes[:-1] + sizes[1:])].sum(axis=0)
    if np.hypot(*onward) < np.median(sizes):  # few strokes: perhaps each is a joined word
        chords = ink.points[ink.starts[1:] - 1] - ink.points[ink.starts[:-1]]
        onward = chords[ink.lengths() > 2.2 * sizes].sum(axis=0)
    return (
        float(np.arctan2(onward[1], onward[0]))
        if np.hypot(*onward) > 0.6 * np.median(sizes)
        else 0.0
    )


def find_lines(ink: Ink, turn: float) -> tuple[list[InkLine], float]:
    """The lines of writing that runs roughly in the direction `turn`, and their true direction."""
    points = ink.points - ink.points[0]
    shapes = Shapes.of(ink.moved(points @ rotation(-turn)))
    writing = ~drawn_strokes(shapes)
    if writing.any():
        turn += (
            slope := _slope(
                ink.moved(points @ rotation(-turn)).take(np.flatnonzero(writing)),
                shapes.usual_spread(),
            )
        )
        if slope:
            shapes = Shapes.of(ink.moved(points @ rotation(-turn)))
            writing = ~drawn_strokes(shapes)
    usual = shapes.usual_spread()
    flat = shapes.height < 0.3 * shapes.width * (shapes.straightness > 0.75)
    minor = flat | ((shapes.height < 0.9 * usual) & (shapes.length < 4 * usual))
    minor |= shapes.height <= 1e-6 * shapes.height.max()
    bodies = np.flatnonzero(writing & ~minor)
    if not len(bodies):
        return [], turn

    bands = [_Band.of(shapes, group) for group in cluster(shapes, bodies)]
    bands, loose = _without_fragments(shapes, _absorbed(shapes, bands), 1.7)
    # Whole runs are placed more surely than single words, so the second round joins what is left.
    lines = _joined(shapes, _absorbed(shapes, _joined(shapes, bands)))
    lines, more = _without_fragments(shapes, lines, 3.8)
    loose += more + [np.array([stroke]) for stroke in np.flatnonzero(writing & minor)]
    members = [[line.strokes] for line in lines]
    for strokes, home in zip(loose, _homes(shapes, loose, lines), strict=True):
        if home >= 0:
            members[home].append(strokes)
    x, y = ink.points[0] @ rotation(-turn)
    return [
        InkLine(
            np.sort(np.concatenate(strokes)),
            np.array(
                [
                    line.x[0] + x,
                    line.y.mean() - line.spread + y,
                    line.x[-1] + x,
                    line.y.mean() + line.spread + y,
                ]
            ),
        )
        for line, strokes in zip(lines, members, strict=True)
    ], turn


def _slope(ink: Ink, spread: float) -> float:
    """The angle, within 45 degrees, along which the ink gathers best into bands."""
    along = ink.steps().cumsum()
    x, y = ink.points[np.searchsorted(along, np.linspace(0, 0.9999 * along[-1], 1500))].T / spread

    def sharpness(angle: float) -> float:
        across = y * np.cos(angle) - x * np.sin(angle)
        counts = np.convolve(
            np.bincount((across - across.min()).clip(max=20_000).astype(np.int64)), (1, 2, 1)
        )
        # Less what any cloud of ink scores, or a narrow column would seem to run downwards.
        return float(counts @ counts - np.sum(np.convolve(counts, np.full(13, 1 / 13)) ** 2))

    if np.ptp(x) < 22:  # a short word has no direction to speak of
        return 0.0
    coarse = max(np.radians(np.arange(-45, 46, 3)), key=sharpness)
    best = max(coarse + np.radians((-2, -1, 0, 1, 2)), key=sharpness)
    return float(best) if sharpness(best) > (1.15 + abs(best)) * sharpness(0) else 0.0


def _absorbed(shapes: Shapes, bands: list[_Band]) -> list[_Band]:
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
        _Band.of(shapes, np.concatenate(groups[at])) if groups[at][1:] else band
        for at, band in enumerate(bands)
        if home[at] == at
    ]


def _joined(shapes: Shapes, bands: list[_Band]) -> list[_Band]:
    ends = np.array([(b.x[0], b.x[-1], b.y[0], b.y[-1], b.spread) for b in bands])
    # A word such as "some" has no tall letter, and is not as small as its spread says.
    usual = np.median(ends[:, 4].repeat([len(band.strokes) for band in bands]))
    ends[:, 4] = np.maximum(ends[:, 4], np.minimum(1.6 * ends[:, 4], 0.85 * usual))
    owner = sorted(
        (stroke, at) for at, band in enumerate(bands) for stroke in band.strokes.tolist()
    )
    return [
        _Band.of(shapes, np.concatenate([bands[at].strokes for at in line]))
        if line[1:]
        else bands[line[0]]
        for line in join_phrases(Phrases(*ends.T), set(pairwise(at for _, at in owner)))
    ]


def _without_fragments(
    shapes: Shapes, bands: list[_Band], largest: float
) -> tuple[list[_Band], list[Indices]]:
    """Take out the accents, commas and quotation marks that were large enough to form a group."""
    small = [band for band in bands if len(band.strokes) <= 3]
    hosts = _homes(shapes, [band.strokes for band in small], bands, largest)
    loose = [band for band, host in zip(small, hosts, strict=True) if host >= 0]
    taken = set(map(id, loose))
    return [band for band in bands if id(band) not in taken], [band.strokes for band in loose]


def _homes(shapes: Shapes, marks: list[Indices], bands: list[_Band], largest: float = 0) -> Indices:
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
    best, homes = np.full(len(marks), 1.0), np.full(len(marks), -1)
    for at, band in enumerate(bands):
        near = np.flatnonzero(np.abs(y - band.y.mean()) < 7 * band.spread + np.ptp(band.y))
        below = (y[near] - np.interp(x[near], band.x, band.y)) / band.spread
        beside = (
            np.maximum(band.x[0] - boxes[near, 2], boxes[near, 0] - band.x[-1]).clip(0)
            / band.spread
        )
        # Dots and accents float well above a line; commas hang a little below it.
        cost = np.hypot(np.maximum(-below / 6.0, below / 4.0), beside / (4 if largest else 9))
        cost *= np.where(np.isin(first[near] - 1, band.strokes), 0.75, 1)
        wide = width[near] / band.spread
        underline = (
            (wide > 4)
            & (below > 0.9)
            & (beside == 0)
            & (boxes[near, 0] < band.x[-1] - 3 * band.spread)
        )
        cost[(underline & (wide > 3 * height[near] / band.spread)) | (wide > 14)] = np.inf
        if largest:
            cost[
                (mass[near] > 0.45 * band.mass)
                | (np.maximum(wide, height[near] / band.spread) > largest)
            ] = np.inf
        better = cost < best[near]
        best[near[better]], homes[near[better]] = cost[better], at
    return homes
