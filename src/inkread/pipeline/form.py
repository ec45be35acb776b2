"""Read a form that has one character in each box."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from inkread.decoding.boxes import boxed, one_character
from inkread.decoding.reading import Reading
from inkread.document import Line
from inkread.errors import InkreadError
from inkread.ink import Floats, Indices, Ink
from inkread.pipeline import assembly
from inkread.pipeline.line import LineReading
from inkread.readers.levelling import level
from inkread.readers.network import Scores
from inkread.sheet import Grey

MOST_BOXES = 1000

_FRAME = 0.08  # of a box's side, which may hold its printed frame
_ROWS, _MARGIN = 56, 3


def checked_boxes(boxes: ArrayLike) -> Floats:
    try:
        array = np.asarray(boxes, dtype=np.float64)
    except (TypeError, ValueError):
        array = np.empty(0)
    if (
        array.shape[1:] != (4,)
        or not np.isfinite(array).all()
        or (array[:, 2:] <= array[:, :2]).any()
    ):
        raise InkreadError(
            "boxes must be a list of (left, top, right, bottom), each with some area"
        )
    if len(array) > MOST_BOXES:
        raise InkreadError(f"a line may have {MOST_BOXES} boxes, not {len(array)}")
    return array


def read_ink(reading: LineReading, ink: Ink, numbers: Indices, boxes: Floats) -> Line:
    """Each stroke belongs to the nearest box, if it is within half a box of it."""
    strokes = ink.boxes()
    middles = (strokes[:, None, :2] + strokes[:, None, 2:]) / 2
    offsets = np.abs(middles - (boxes[:, :2] + boxes[:, 2:]) / 2) / (boxes[:, 2:] - boxes[:, :2])
    home = np.where(offsets.max(axis=2).min(axis=1) < 1, offsets.max(axis=2).argmin(axis=1), -1)
    filled = np.unique(home[home >= 0])
    if not len(filled):
        return Line()
    groups = [np.flatnonzero(home == box) for box in filled]
    characters = [ink.take(group) for group in groups]

    # Side by side, at their heights in the boxes, the characters show their sizes.
    row, x = [], 0.0
    for character, box in zip(characters, boxes[filled], strict=True):
        points = (character.points - (character.box.left, box[3])) / (box[3] - box[1])
        row.append(character.moved(points + (x, 0)))
        x += points[:, 0].max() + 0.12
    line = level(Ink.join(row))
    place = np.repeat(np.arange(len(row)), [len(part.points) for part in row])

    def in_row(scores: Scores) -> Floats:
        frames = scores.frame_of_point
        assert frames is not None
        return np.array(
            [(frames[place == at].min(), frames[place == at].max()) for at in range(len(row))]
        )

    together = ((scores, in_row(scores)) for scores in reading.opinions(line))
    result = _decode(reading, together, [level(character) for character in characters], filled)
    chosen = np.concatenate(groups)
    return assembly.ink_line(
        result, ink.take(chosen), numbers[chosen], line, _places(result, len(row))[place]
    )


def read_picture(reading: LineReading, picture: Grey, boxes: Floats) -> Line:
    inset = _FRAME * (boxes[:, 2:] - boxes[:, :2])
    inner = (boxes + np.hstack([inset, -inset])).round().clip(0, picture.shape[1::-1] * 2)
    cells, filled, origins = [], [], []
    for box, (left, top, right, bottom) in enumerate(inner.astype(np.int64).tolist()):
        if found := _writing_in(picture[top:bottom, left:right]):
            cell, start, scale = found
            cells.append(cell)
            filled.append(box)
            origins.append((left + start, top, scale))
    if not cells:
        return Line()
    line, edges = np.hstack(cells), np.cumsum([0, *(cell.shape[1] for cell in cells)])
    spans = np.column_stack([edges[:-1] + _MARGIN, edges[1:] - _MARGIN])
    together = ((scores, (spans - scores.left) / scores.pitch) for scores in reading.opinions(line))
    result = _decode(reading, together, cells, np.array(filled))

    def to_page(points: Floats) -> Floats:
        cell = (np.searchsorted(edges, points[:, 0], side="right") - 1).clip(0, len(cells) - 1)
        origin = np.array(origins)[cell]
        return (
            origin[:, :2]
            + np.column_stack([points[:, 0] - edges[cell], points[:, 1]]) * origin[:, 2:]
        )

    starts = edges[
        np.searchsorted(_places(result, len(cells)), np.arange(len(result.spelling) + 1))
    ]
    return assembly.picture_line(result, line, to_page, starts.astype(np.float64))


def _writing_in(cell: Grey) -> tuple[Grey, float, float] | None:
    """What a box holds at a standard height, its first column in the box, and its pixels' size."""
    import cv2

    from inkread.layout.darkness import darkness

    if not cell.size or int(np.median(cell)) - int(cell.min()) <= 40:
        return None
    scale = len(cell) / _ROWS
    size = (max(round(cell.shape[1] / scale), 1), _ROWS)
    dark = darkness(np.asarray(cv2.resize(cell, size, interpolation=cv2.INTER_AREA)))
    if not len(columns := np.flatnonzero((dark > 90).any(axis=0))):
        return None
    padded = np.pad(dark[:, columns[0] : columns[-1] + 1], ((0, 0), (_MARGIN, _MARGIN)))
    return 255 - padded, (columns[0] - _MARGIN) * scale, scale


def _decode(
    reading: LineReading,
    together: Iterable[tuple[Scores, Floats]],
    alone: Sequence[Ink | Grey],
    filled: Indices,
) -> Reading:
    """Each reader sees every character twice: alone, and in its frames of the whole row."""
    singles = [reading.opinions(character) for character in alone]
    spaces = [*(np.diff(filled) > 1).tolist(), False]

    def opinions() -> Iterator[Scores]:
        for scores, spans in together:
            last = len(scores.probabilities) - 1
            characters = []
            for single, (start, stop) in zip(
                singles, spans.clip(0, last).astype(np.int64), strict=True
            ):
                in_row = one_character(scores.probabilities[start : stop + 1])
                both = np.sqrt((in_row + 1e-6) * one_character(next(single).probabilities))
                characters.append(both / both.sum())
            yield boxed(scores, characters, spaces)

    return reading.decode(opinions())


def _places(reading: Reading, count: int) -> Indices:
    """Each box's index in the text. A constraint may have added characters, or dropped some."""
    inked = np.array([at for at, c in enumerate(reading.spelling) if c != " "] or [0])
    return inked[np.arange(count) * len(inked) // count]
