"""Gather marks into drawings with their labels. Underlines and frames only dress up writing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inkread.document import Block
from inkread.ink import Box, Floats, Indices
from inkread.layout.clusters import cluster, members
from inkread.layout.order import in_rows
from inkread.layout.segmenter import Role
from inkread.structure.entries import Entry, Mark, as_drawing, overlap

# Distances are in heights of the page's small letters.
_NEAR = 2.5
_SMALLEST = 2.5
_UNDERLINE_REACH = 2.2
_NEIGHBOURS, _MOST_COMPARED = 8, 400
_LABEL_WORDS = 4
_FRAME_STROKES, _FRAME_FILLED = 4, 0.2


@dataclass(frozen=True, slots=True)
class Drawing:
    marks: list[Mark]
    labels: list[Entry]

    @property
    def box(self) -> Box:
        return Box.union([mark.box for mark in self.marks] + [label.box for label in self.labels])

    def block(self) -> Block:
        order = in_rows(np.array([label.body for label in self.labels])) if self.labels else []
        lines = tuple(self.labels[at].line for at in order)
        return Block(lines, "drawing", drawing=as_drawing(self.marks))


def underlines(entry: Entry, marks: Sequence[Mark], boxes: Floats, unit: float) -> list[Mark]:
    """`boxes` are those of the marks."""
    size, (left, top, right, bottom) = max(unit, entry.body.height), boxes.reshape(-1, 4).T
    covered = np.minimum(right, entry.box.right) - np.maximum(left, entry.box.left)
    below = (top + bottom) / 2 - entry.body.bottom
    is_flat = (bottom - top < size + 0.12 * (right - left)) & (right - left > 1.5 * size)
    fits = is_flat & (covered > 0.55 * (right - left)) & (below > -0.3 * size)
    return [marks[at] for at in np.flatnonzero(fits & (below < _UNDERLINE_REACH * size)).tolist()]


def find_drawings(
    entries: Sequence[Entry], loose: Sequence[Entry], marks: Sequence[Mark], unit: float
) -> Iterator[Drawing]:
    """`loose` are those of the entries that no other block has claimed."""
    labels = [e for e in loose if e.odds(Role.LABEL, len(e.line.words) <= _LABEL_WORDS) > 0.4]
    parts: list[Mark | Entry] = [*marks, *labels]
    if not marks:
        return
    for group in members(_touching(np.array([part.box for part in parts]), _NEAR * unit)):
        own = [marks[at] for at in group if at < len(marks)]
        if not own:
            continue
        area = Box.union(mark.box for mark in own)
        named = [labels[at - len(marks)] for at in group if at >= len(marks)]
        # Without the segmenter's word for it, only what stands within a drawing is its label.
        named = [e for e in named if e.roles is not None or min(overlap(e.box, area)) > 0]
        is_rule = all(mark.is_straight for mark in own) and min(area.width, area.height) < unit
        if is_rule or max(area.width, area.height) < _SMALLEST * unit:
            continue
        if len(own) > _FRAME_STROKES or len(named) > 1 or not _is_frame(area, entries):
            yield Drawing(own, named)


def _is_frame(area: Box, entries: Sequence[Entry]) -> bool:
    within = [
        box.width * box.height
        for box in (entry.box for entry in entries)
        if np.greater(overlap(area, box), (0.9 * box.width, 0.7 * box.height)).all()
    ]
    return sum(within) > _FRAME_FILLED * area.width * area.height


def _touching(boxes: Floats, reach: float) -> Indices:
    """Numbers for the groups of boxes that are linked by gaps under `reach`."""
    order = boxes[:, 1].argsort()
    neighbours = np.arange(len(boxes))[:, None].repeat(_NEIGHBOURS, axis=1)
    # Each looks among those that start above it, and among the tallest, which may reach far down.
    tallest = (boxes[:, 1] - boxes[:, 3]).argsort()[: _MOST_COMPARED // 4]
    for place, at in enumerate(order.tolist()):
        others = np.union1d(order[max(place - _MOST_COMPARED, 0) : place], tallest)
        gaps = np.maximum(boxes[others, :2] - boxes[at, 2:], boxes[at, :2] - boxes[others, 2:])
        near = others[gaps.max(axis=1) < reach]
        near = near[:: len(near) // _NEIGHBOURS + 1]
        neighbours[at, : len(near)] = near
    return cluster(neighbours, np.ones(neighbours.shape))
