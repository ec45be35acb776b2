"""What blocks are made from: lines and drawn marks, placed on the page turned upright."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkread.document import Line, Unread
from inkread.ink import Box, Floats, rotation
from inkread.layout.segmenter import Role


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    line: Line
    body: Box
    """Around its small letters."""
    box: Box
    roles: Floats | None = None
    """The probability of each `Role`, where the segmenter or the file says anything of it."""
    is_formula: bool = False

    @classmethod
    def of(cls, line: Line, turn: float, role: Role | None = None) -> Entry:
        """A line of which no more is known than its box, on a page that is turned so far."""
        quarters = round(turn / (np.pi / 2))
        box = Box.around(np.reshape(line.box, (2, 2)) @ rotation(-quarters * np.pi / 2))
        body = Box(box.left, box.top + box.height / 4, box.right, box.bottom - box.height / 4)
        return cls(line, body, box, None if role is None else np.eye(len(Role))[role])

    def odds(self, role: Role, otherwise: float = 0.0) -> float:
        return otherwise if self.roles is None else float(self.roles[role])

    @property
    def middle(self) -> float:
        return (self.body.top + self.body.bottom) / 2


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    """A stroke that is no writing, or a rule or a drawing in a picture."""

    ink: Unread
    box: Box
    is_straight: bool
    """Whether it is one level or upright line."""


def usual_height(entries: Sequence[Entry]) -> float:
    """Of the small letters of most words."""
    heights = [entry.body.height for entry in entries for _ in range(1 + len(entry.line.words))]
    return float(np.median(heights)) if heights else 0.0


def as_drawing(marks: list[Mark]) -> Unread | None:
    if not marks:
        return None
    parts = tuple(part for mark in marks for part in mark.ink.parts)
    return Unread(Box.union(mark.ink.box for mark in marks), parts)


def overlap(first: Box, second: Box) -> tuple[float, float]:
    """Across and down. It is negative where there is a gap between them."""
    return (
        min(first.right, second.right) - max(first.left, second.left),
        min(first.bottom, second.bottom) - max(first.top, second.top),
    )
