"""What the picture network sees of a line: its ink, cleaned and brought to a standard size."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from inkread.ink import Floats, Ink
from inkread.layout.darkness import darkness
from inkread.sheet import Grey

ROWS = 32
COLUMNS_PER_FRAME = 4
DRAWN_SPREAD = 5.5
"""Pixels to a spread when `draw` makes a picture of ink."""
DRAWN_MARGIN = 8

_TALLEST = 96
_CORE_ROWS = 6.0  # rows that the middle half of the ink takes up
_STROKE_PITCH = 9.2  # columns from one upright stroke to the next: about three frames a letter
_MARGIN = 4
_MOST_COLUMNS = 40_000


@dataclass(frozen=True, slots=True)
class PictureFeatures:
    frames: NDArray[np.float32]
    """One row a frame: `COLUMNS_PER_FRAME` columns of `ROWS` pixels, from 0 (paper) to 1 (ink)."""
    left: float
    pitch: float
    """Frame `i` starts at column `left + i * pitch` of the given picture."""


def draw(line: Ink, thickness: int = 1, spread: float = DRAWN_SPREAD) -> Grey:
    """A picture of a levelled line, dark on white."""
    pixels = line.points * spread + (DRAWN_MARGIN, 5.5 * spread)
    width = min(int(pixels[:, 0].max()) + DRAWN_MARGIN, _MOST_COLUMNS)
    picture = np.full((int(10.5 * spread), width), 255, dtype=np.uint8)
    fixed = (pixels.clip(-1e5, 1e5) * 16).astype(np.int32)
    # OpenCV draws nothing for a stroke of one point, but a dot for that point twice.
    strokes = [
        fixed[a:b] if b - a > 1 else fixed[[a, a]] for a, b in pairwise(line.starts.tolist())
    ]
    cv2.polylines(picture, strokes, False, (0,), thickness, cv2.LINE_AA, shift=4)
    return picture


def close_up(line: Ink) -> Grey:
    """A levelled line as a closely cut scan would show it, for readers that know only scans."""
    picture = draw(line, 3, 14.0)
    rows = np.flatnonzero(picture.min(axis=1) < 200)
    return picture[max(rows[0] - 6, 0) : rows[-1] + 7] if len(rows) else picture


def picture_features(picture: Grey) -> PictureFeatures:
    """The network's input for a roughly level line of dark writing on light paper."""
    shrink = min(1.0, _TALLEST / picture.shape[0], 30_000 / picture.shape[1])
    if shrink < 1:
        size = (max(1, round(picture.shape[1] * shrink)), max(1, round(picture.shape[0] * shrink)))
        picture = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
    dark = darkness(np.pad(picture, ((0, 0), (1, 1)), mode="edge"))
    # Upright edges show where the writing is, and ruled lines have none.
    edges = cv2.threshold(cv2.absdiff(dark[:, 1:], dark[:, :-1]), 24, 0, cv2.THRESH_TOZERO)[1]
    by_row = cv2.reduce(edges, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F).ravel()
    # Rows with few edges may hold only squared paper or the tails of another line.
    upper, middle, lower = _quantiles(np.maximum(by_row - 0.2 * by_row.max(), 0), (0.25, 0.5, 0.75))
    core = max(lower - upper, 0.075 * len(dark), 1.0)
    inked = np.flatnonzero(cv2.reduce(dark, 0, cv2.REDUCE_MAX).ravel() > 70)
    left, right = (int(inked[0]), int(inked[-1]) + 1) if len(inked) else (0, 1)

    scale_y = _CORE_ROWS / core
    band = (dark[int(upper) : int(lower) + 1] > 90).view(np.int8)
    strokes = np.count_nonzero(band[:, 1:] > band[:, :-1]) / max(len(band), 1)
    # Narrow hands are widened and wide ones narrowed, as far as there are strokes to judge by.
    stretch = (_STROKE_PITCH * (strokes + 8)) / (scale_y * (right - left) + 8 * _STROKE_PITCH)
    scale_x = scale_y * float(np.clip(stretch, 0.7, 2.6))

    columns = int(np.clip((right - left) * scale_x, 1, _MOST_COLUMNS))
    rows = max(1, round(len(dark) * scale_y))
    sized = _resize(dark[:, left:right], columns, rows)
    count = -(-(columns + 2 * _MARGIN) // COLUMNS_PER_FRAME)
    canvas = np.zeros((count * COLUMNS_PER_FRAME, ROWS), dtype=np.float32)
    top = round(middle * rows / len(dark) - 0.53 * ROWS)
    seen = sized[max(top, 0) : max(top + ROWS, 0)].T
    canvas[_MARGIN : _MARGIN + columns, max(-top, 0) : max(-top, 0) + seen.shape[1]] = seen
    canvas *= 1 / max(float(canvas.max()), 128)

    column = (right - left) / columns / shrink
    start = (left - 1) / shrink - _MARGIN * column
    return PictureFeatures(canvas.reshape(count, -1), start, COLUMNS_PER_FRAME * column)


def _quantiles(weights: NDArray[np.floating], shares: tuple[float, ...]) -> Floats:
    running = np.concatenate([[0], (weights + 1e-3).cumsum()])
    return np.interp(np.array(shares) * running[-1], running, np.arange(len(running)))


def _resize(picture: Grey, columns: int, rows: int) -> Grey:
    """One axis at a time: OpenCV averages areas only when no axis grows."""
    for size in ((picture.shape[1], rows), (columns, rows)):
        shrinks = size[0] * size[1] < picture.size
        method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        picture = np.asarray(cv2.resize(picture, size, interpolation=method))
    return picture
