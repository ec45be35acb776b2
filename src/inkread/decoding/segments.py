"""Share a line's ink out among the characters that were read from it."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from inkread.ink import Floats, Indices, Ink


def owners(line: Ink, frame_of_point: Floats, text: str, frames: Indices) -> Indices:
    """For each point of a levelled line, the index in `text` of the character that it is part of.

    `frames` has each character's first and last frame. A network marks a character somewhere in
    its middle, so the borders are looked for between those marks, at pen lifts where possible.
    """
    inked = np.array([index for index, character in enumerate(text) if character != " "])
    marks = (frames[inked].sum(axis=1) + 1) / 2
    begins, ends = frame_of_point[line.starts[:-1]], frame_of_point[line.starts[1:] - 1]
    order = begins.argsort()
    begins, ends, boxes = begins[order], ends[order], line.boxes()[order]
    reached = np.maximum.accumulate(boxes[:, 2])
    lifts = ((ends[:-1] + begins[1:]) / 2).tolist()
    gaps = (np.minimum.accumulate(boxes[::-1, 0])[::-1][1:] - reached[:-1]).tolist()

    borders = [
        _border(before, after, lifts, gaps, new_word=apart > 1)
        for (before, after), apart in zip(pairwise(marks.tolist()), np.diff(inked), strict=True)
    ]
    owner = np.searchsorted(np.maximum.accumulate([-1.0, *borders]), frame_of_point) - 1

    # A dot or bar that was added after the pen had moved on belongs to the letter under it.
    unmarked = np.searchsorted(marks, begins - 0.3) == np.searchsorted(marks, ends + 0.3)
    middles = (boxes[:, 0] + boxes[:, 2]) / 2
    late = np.flatnonzero(unmarked[1:] & (middles[1:] < reached[:-1] - 2.0)) + 1
    if len(late):
        by_time = frame_of_point.argsort()
        places = np.interp(marks, frame_of_point[by_time], line.points[by_time, 0])
        for stroke, middle in zip(order[late], middles[late], strict=True):
            owner[line.starts[stroke] : line.starts[stroke + 1]] = np.abs(places - middle).argmin()
    return inked[owner]


def part_of(line: Ink, owner: Indices, start: int, stop: int) -> Ink:
    """The ink of the characters from `start` up to `stop`."""
    keep = (owner >= start) & (owner < stop)
    return Ink(line.points[keep], np.unique(np.append(0, keep.cumsum())[line.starts]))


def _border(
    before: float, after: float, lifts: list[float], gaps: list[float], *, new_word: bool
) -> float:
    halfway, slack = (before + after) / 2, 0.8 if new_word else 0.3
    best, border = -1e9 if new_word else -1.6, halfway
    for lift in range(bisect_left(lifts, before - slack), bisect_left(lifts, after + slack)):
        merit = min(gaps[lift], 6.0 if new_word else 1.0) - 0.3 * abs(lifts[lift] - halfway)
        if merit > best:
            best, border = merit, lifts[lift]
    return border
