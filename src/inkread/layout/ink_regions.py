"""Part a page of ink into lines, struck-out writing and drawing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkread.formats.limits import CHARACTER_STROKES, LINE
from inkread.ink import Floats, Indices, Ink, rotation
from inkread.layout.clusters import members
from inkread.layout.direction import slope
from inkread.layout.graph import letter_height
from inkread.layout.segmenter import Kind, Segmentation, Segmenter

_MOST_STROKES = 3000  # at a time, which bounds the networks' memory
_SURELY_DRAWN = 0.85  # short of this, the readers have the last word
_TALLEST_LETTER, _ONE_ROW = 5.0, 2.0  # in letter heights


@dataclass(frozen=True, slots=True)
class InkLine:
    strokes: Indices
    """In the order of writing."""
    body: Floats
    """The left, top, right and bottom of its small letters, on the page turned upright."""
    kinds: Floats
    """For each stroke, the probability of each `Kind`."""
    roles: Floats
    """The probability of each `Role`."""
    parts: list[InkLine]
    """The lines that it might be instead."""

    @property
    def is_sure(self) -> bool:
        """Whether it is likelier writing than not."""
        return bool(self.kinds[:, Kind.DRAWING :].sum() < len(self.strokes) / 2)


@dataclass(frozen=True, slots=True)
class InkRegions:
    lines: list[InkLine]
    struck: list[Indices]
    """Each with the strokes that strike it."""
    shapes: NDArray[np.bool_]
    upright: Ink
    turn: float
    """The true direction of the writing."""


def find_regions(
    ink: Ink, turn: float, segmenter: Segmenter, shapes: NDArray[np.bool_]
) -> InkRegions:
    """For writing that runs roughly in the direction `turn`. `shapes` are known to be drawing."""
    upright = ink.moved(ink.points @ rotation(-turn))
    size, boxes = letter_height(upright), upright.boxes()
    sides = boxes[:, 2:] - boxes[:, :2]
    ruled = (upright.lengths() < 1.2 * np.hypot(*sides.T)) & (sides.max(axis=1) > 3 * size)
    written = np.flatnonzero(~shapes & ~ruled & (sides[:, 1] < _TALLEST_LETTER * size))
    if len(written) and (more := slope(upright.take(written), size / 3)):
        turn += more
        upright = ink.moved(ink.points @ rotation(-turn))

    lines, struck = [], []
    boxes, moments = upright.boxes(), _moments(upright)

    def line_of(found: Segmentation, area: Indices, group: Indices) -> InkLine:
        strokes, parts = area[group], members(found.parts[group])
        return InkLine(
            strokes,
            _body(boxes[strokes], moments[strokes].sum(axis=0), size),
            found.kinds[group],
            found.roles[group].mean(axis=0),
            [line_of(found, area, group[part]) for part in parts if len(parts) > 1],
        )

    for area in _areas(boxes / size, np.arange(len(ink))):
        found = segmenter.segment(upright.take(area))
        for group in members(found.lines):
            if not len(group := group[~shapes[area[group]]]):
                continue
            mean = found.kinds[group].mean(axis=0)
            if mean.argmax() == Kind.STRUCK and len(group) > 1:
                struck.append(area[group])
            elif mean[Kind.DRAWING] + mean[Kind.STRUCK] < _SURELY_DRAWN:
                lines.append(line_of(found, area, group))
    return InkRegions(lines, struck, shapes, upright, turn)


def _moments(ink: Ink) -> Floats:
    """For each stroke: its length, and the sums along it of y and of its square."""
    weight, y = ink.steps() + 1e-12, ink.points[:, 1] - ink.points[0, 1]
    sums = np.add.reduceat(np.column_stack([weight, weight * y, weight * y * y]), ink.starts[:-1])
    return np.column_stack([sums, sums[:, 0] * ink.points[0, 1]])


def _body(boxes: Floats, moments: Floats, letter: float) -> Floats:
    _, middle, square, origin = moments / moments[0]
    # The spread of a sloping line, or of a fraction, says little about its letters.
    usual = np.median(boxes[:, 3] - boxes[:, 1])
    half = np.clip(np.sqrt(max(square - middle**2, 0)), letter / 6, max(0.5 * usual, letter / 3))
    y = origin + middle
    return np.array([boxes[:, 0].min(), y - half, boxes[:, 2].max(), y + half])


def _areas(boxes: Floats, strokes: Indices) -> Iterator[Indices]:
    """A large page is cut where there is most room: between two rows, if it has rows.

    `boxes` are in letter heights.
    """
    if len(strokes) <= _MOST_STROKES:
        yield np.sort(strokes)
        return
    middles = (boxes[strokes, :2] + boxes[strokes, 2:]).T / 2
    if np.ptp(np.percentile(middles[1], (5, 95))) < _ONE_ROW:
        LINE.check(len(strokes) // CHARACTER_STROKES)
        yield np.sort(strokes)
        return
    quarter = len(strokes) // 4
    orders = middles.argsort(axis=1)
    gaps = np.diff(np.take_along_axis(middles, orders, axis=1))[:, quarter:-quarter]
    axis = int(gaps[1].max() > 0.1 * gaps[0].max())
    for part in np.split(strokes[orders[axis]], [quarter + 1 + int(gaps[axis].argmax())]):
        yield from _areas(boxes, part)
