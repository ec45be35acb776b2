"""Let the reader's confidence choose between groupings that the segmenter finds close."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from inkread.ink import Floats, Indices
from inkread.layout.ink_regions import InkLine, InkRegions
from inkread.layout.segmenter import Kind, Role
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import level

# In heights of the line's small letters.
_TALLEST, _WIDEST = 3.5, 7.0
_BEFORE, _AFTER, _OFF_MIDDLE = 4.5, 1.0, 1.0
_SPACE = 2.5
_MOST_STRAYS = 12
_GAIN_TOGETHER, _GAIN_APART = 0.15, 0.6  # in legibility, to which a sure character adds 0.35
_LEAST_STROKES = 4


def regrouped(regions: InkRegions, readers: Ensemble) -> list[InkLine]:
    def legibility(*lines: InkLine) -> float:
        return sum(readers.legibility(level(regions.upright.take(line.strokes))) for line in lines)

    boxes, free = regions.upright.boxes(), ~regions.shapes
    for strokes in (*(line.strokes for line in regions.lines if line.is_sure), *regions.struck):
        free[strokes] = False
    drawn, adopted = np.flatnonzero(free), np.zeros(len(free), dtype=bool)
    lines: list[InkLine] = []
    for line in regions.lines:
        # Two short rows, as in a label, look much like a fraction, but read far better apart.
        if _are_stacked(line.parts) and legibility(*line.parts) > legibility(line) + _GAIN_APART:
            lines += line.parts
            continue
        # A large bullet or a letter that was gone over twice looks drawn, but reads as writing.
        strays = drawn[_beside(boxes[drawn], line.body) & ~adopted[drawn]]
        if 0 < len(strays) <= _MOST_STRAYS and _is_running_text(line):
            wider = _with(line, strays, boxes)
            if legibility(wider) > legibility(line) + _GAIN_TOGETHER:
                line, adopted[strays] = wider, True
        lines.append(line)
    return _rejoined([line for line in lines if line.is_sure or not adopted[line.strokes].any()])


def _rejoined(lines: list[InkLine]) -> list[InkLine]:
    """Words on either side of an arrow look like labels, but no more than a space parts them."""
    lines = sorted(lines, key=lambda line: line.strokes[0])
    joined = lines[:1]
    for line in lines[1:]:
        last = joined[-1]
        size = min(last.body[3] - last.body[1], line.body[3] - line.body[1])
        gap, drop = line.body[0] - last.body[2], (line.body - last.body)[1::2].mean()
        is_text = all(p.kinds[:, Kind.TEXT].mean() > 0.5 > p.roles[Role.CELL] for p in (last, line))
        in_turn = line.strokes[0] == last.strokes[-1] + 1
        if is_text and in_turn and 0 < gap < _SPACE * size and abs(drop) < _OFF_MIDDLE * size / 2:
            body = np.array([*last.body[:2], line.body[2], last.body[3]])
            strokes, kinds = (
                np.concatenate([last.strokes, line.strokes]),
                np.vstack([last.kinds, line.kinds]),
            )
            joined[-1] = replace(last, strokes=strokes, body=body, kinds=kinds)
        else:
            joined.append(line)
    return joined


def _is_running_text(line: InkLine) -> bool:
    is_text = line.kinds[:, Kind.TEXT].mean() > 0.5 and line.roles[Role.LABEL] < 0.5
    return bool(is_text and len(line.strokes) >= _LEAST_STROKES)


def _are_stacked(parts: Sequence[InkLine]) -> bool:
    rows = [
        part for part in parts if len(part.strokes) > 1 and part.kinds[:, Kind.TEXT].mean() > 0.5
    ]
    return any(
        min(a.body[2], b.body[2]) > max(a.body[0], b.body[0]) for a, b in combinations(rows[:8], 2)
    )


def _with(line: InkLine, strays: Indices, boxes: Floats) -> InkLine:
    strokes = np.concatenate([line.strokes, strays])
    kinds = np.vstack([line.kinds, np.eye(len(Kind))[[Kind.TEXT] * len(strays)]])
    body, order = line.body.copy(), strokes.argsort()
    body[[0, 2]] = boxes[strokes, 0].min(), boxes[strokes, 2].max()
    return replace(line, strokes=strokes[order], kinds=kinds[order], body=body)


def _beside(boxes: Floats, body: Floats) -> np.ndarray:
    size, (left, top, right, bottom) = body[3] - body[1], boxes.T
    return (
        (bottom - top < _TALLEST * size)
        & (right - left < _WIDEST * size)
        & (np.abs(top + bottom - body[1] - body[3]) < 2 * _OFF_MIDDLE * size)
        & (right > body[0] - _BEFORE * size)
        & (left < body[2] + _AFTER * size)
    )
