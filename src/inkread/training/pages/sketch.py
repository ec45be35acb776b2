"""Labelled ink that pages are put together from. Sizes are in x-heights, with y pointing down."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from inkread.ink import Box, Floats, Indices, Ink, rotation
from inkread.layout.segmenter import Kind, Role

NO_LINE, NO_ROLE = -1, -1


@dataclass(frozen=True)
class Sketch:
    """Each array has one entry a stroke. A line on its own has its baseline at y = 0."""

    ink: Ink
    kinds: Indices
    lines: Indices
    roles: Indices

    @classmethod
    def line(cls, ink: Ink, kinds: Kind | Indices = Kind.TEXT, role: Role = Role.LINE) -> Sketch:
        same = np.zeros(len(ink), dtype=np.int64)
        return cls(ink, same + kinds, same, same + role)

    @classmethod
    def drawing(cls, strokes: Sequence[Floats]) -> Sketch:
        same = np.zeros(len(strokes), dtype=np.int64)
        return cls(Ink.of(strokes), same + Kind.DRAWING, same + NO_LINE, same + NO_ROLE)

    @classmethod
    def join(cls, parts: Iterable[Sketch], *, one_line: bool = False) -> Sketch:
        """In writing order. With `one_line`, the first line of each part goes on in the next."""
        sketches, lines, taken = list(parts), [], 1 if one_line else 0
        for part in sketches:
            numbers = np.where(part.lines == NO_LINE, NO_LINE, part.lines + taken)
            lines.append(np.where(part.lines == 0, 0, numbers) if one_line else numbers)
            taken += int(part.lines.max()) + 1
        return cls(
            Ink.join([part.ink for part in sketches]),
            np.concatenate([part.kinds for part in sketches]),
            np.concatenate(lines),
            np.concatenate([part.roles for part in sketches]),
        )

    @cached_property
    def box(self) -> Box:
        return self.ink.box

    def at(self, x: float, y: float) -> Sketch:
        """With its left edge at `x`, and moved down by `y`."""
        return self.with_points(self.ink.points + (x - self.box.left, y))

    def centred(self, x: float, y: float) -> Sketch:
        return self.at(x - self.box.width / 2, y - (self.box.top + self.box.bottom) / 2)

    def scaled(self, factor: float, turn: float = 0.0) -> Sketch:
        return self.with_points(self.ink.points @ (factor * rotation(turn)))

    def with_points(self, points: Floats) -> Sketch:
        return Sketch(self.ink.moved(points), self.kinds, self.lines, self.roles)

    def in_role(self, role: Role) -> Sketch:
        """Of its first line."""
        return Sketch(self.ink, self.kinds, self.lines, np.where(self.lines, self.roles, role))

    def take(self, strokes: ArrayLike) -> Sketch:
        at = np.asarray(strokes)
        return Sketch(self.ink.take(at), self.kinds[at], self.lines[at], self.roles[at])
