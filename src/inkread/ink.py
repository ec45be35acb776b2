"""Pen strokes, held flat so that whole pages are handled with array operations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkread.errors import InkreadError

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.int64]
Strokes = Iterable[ArrayLike]
"""Strokes as callers give them: each a sequence of `(x, y)` or `(x, y, t)` points."""

MAX_POINTS = 5_000_000
MAX_COORDINATE = 1e15


class Box(NamedTuple):
    """An upright rectangle in the input's own coordinates, y pointing down."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: ArrayLike) -> Box:
        """The smallest box that holds the `(x, y)` points."""
        array = np.asarray(points, dtype=np.float64)
        return cls(*array.min(axis=0).tolist(), *array.max(axis=0).tolist())

    @classmethod
    def union(cls, boxes: Iterable[Box]) -> Box:
        """The smallest box that holds the boxes; all zero where there are none."""
        left, top, right, bottom = zip(*(list(boxes) or [cls(0, 0, 0, 0)]), strict=True)
        return cls(min(left), min(top), max(right), max(bottom))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(frozen=True, slots=True, eq=False)
class Ink:
    """Strokes of at least one point each: stroke `i` is `points[starts[i]:starts[i + 1]]`."""

    points: Floats
    starts: Indices

    @classmethod
    def of(cls, strokes: Sequence[Floats]) -> Ink:
        """Ink from `(n, 2)` arrays that are known to be sound."""
        starts = np.cumsum([0, *map(len, strokes)], dtype=np.int64)
        return cls(np.concatenate([np.empty((0, 2)), *strokes]), starts)

    @classmethod
    def parse(cls, strokes: Strokes) -> tuple[Ink, Indices]:
        """Check a caller's strokes. Empty ones are dropped; the indices say which were kept."""
        if isinstance(strokes, str | bytes) or not isinstance(strokes, Iterable):
            raise InkreadError(f"expected a list of strokes, not {type(strokes).__name__}")
        if isinstance(strokes, np.ndarray) and strokes.dtype == np.uint8:
            raise InkreadError(
                "an array of bytes looks like a picture: pass PIL.Image.fromarray(it)"
            )
        arrays, points = [], 0
        for number, stroke in enumerate(strokes):
            # Counted first, since one stroke may hold them all.
            check_points(points := points + length_hint(stroke))
            arrays.append(_points(stroke, number))
        kept = [number for number, array in enumerate(arrays) if len(array)]
        ink = cls.of([arrays[number] for number in kept])
        check_points(len(ink.points))
        sound = (np.abs(ink.points) <= MAX_COORDINATE).all(axis=1)
        if not sound.all():
            number = kept[ink.stroke_of_point()[sound.argmin()]]
            raise InkreadError(
                f"stroke {number} has a coordinate that is NaN, infinite or over {MAX_COORDINATE:g}"
            )
        return ink, np.array(kept, dtype=np.int64)

    @classmethod
    def join(cls, inks: Sequence[Ink]) -> Ink:
        """All the strokes of `inks`, in order."""
        lengths = np.concatenate([[0], *(ink.counts for ink in inks)])
        return cls(np.concatenate([ink.points for ink in inks]), lengths.cumsum())

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, stroke: int) -> Floats:
        return self.points[self.starts[stroke] : self.starts[stroke + 1]]

    def __iter__(self) -> Iterator[Floats]:
        return (self[stroke] for stroke in range(len(self)))

    @property
    def counts(self) -> Indices:
        """How many points each stroke has."""
        return self.starts[1:] - self.starts[:-1]

    @property
    def box(self) -> Box:
        return Box.around(self.points)

    def stroke_of_point(self) -> Indices:
        """For each point, the stroke that it belongs to."""
        return np.repeat(np.arange(len(self)), self.counts)

    def boxes(self) -> Floats:
        """One row of left, top, right and bottom for each stroke."""
        first = self.starts[:-1]
        low, high = np.minimum.reduceat(self.points, first), np.maximum.reduceat(self.points, first)
        return np.hstack([low, high])

    def steps(self) -> Floats:
        """For each point, the distance to the next one of its stroke."""
        steps = np.zeros(len(self.points))
        steps[:-1] = np.hypot(*(self.points[1:] - self.points[:-1]).T)
        steps[self.starts[1:] - 1] = 0
        return steps

    def lengths(self) -> Floats:
        """How far the pen travels in each stroke."""
        return np.add.reduceat(self.steps(), self.starts[:-1])

    def take(self, strokes: ArrayLike) -> Ink:
        """The given strokes, in the given order."""
        chosen = np.asarray(strokes, dtype=np.int64)
        counts = self.counts[chosen]
        starts = np.concatenate([[0], counts.cumsum()])
        index = np.arange(starts[-1]) + np.repeat(self.starts[chosen] - starts[:-1], counts)
        return Ink(self.points[index], starts)

    def moved(self, points: Floats) -> Ink:
        """The same strokes with their points somewhere else."""
        return Ink(points, self.starts)


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise InkreadError(f"over the limit of {MAX_POINTS:,} points on a page")


def rotation(angle: float) -> Floats:
    """`points @ rotation(angle)` turns them clockwise on the page by so many radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def _points(stroke: Any, number: int) -> Floats:
    problem = f"stroke {number} is not a sequence of (x, y) or (x, y, t) points"
    try:
        if not isinstance(stroke, np.ndarray):
            # Time is optional point by point, and no reader uses it.
            stroke = [point[:2] for point in stroke]
        array = np.asarray(stroke, dtype=np.float64)
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise InkreadError(problem) from error
    if array.size == 0:
        return np.empty((0, 2))
    if array.ndim != 2 or array.shape[1] < 2:
        raise InkreadError(problem)
    return array[:, :2]
