"""Measures of each stroke that ink layout works from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from inkread.ink import Floats, Ink


@dataclass(frozen=True, slots=True)
class Shapes:
    """Each field has one entry, or row, a stroke."""

    boxes: Floats
    length: Floats
    middle: Floats
    """The mean x and y along the stroke."""
    spread: Floats
    """The standard deviation of y along the stroke."""
    ends: Floats
    """The first and last point, with the shape `(strokes, 2, 2)`."""
    area: Floats
    """What the stroke goes around. The two loops of an 8 cancel."""

    @classmethod
    def of(cls, ink: Ink) -> Shapes:
        first, steps = ink.starts[:-1], ink.steps()
        weight = steps + 1e-9
        along = np.roll(ink.points, -1, axis=0) - ink.points
        along[ink.starts[1:] - 1] = 0
        halfway, total = ink.points + along / 2, np.add.reduceat(weight, first)
        middle = np.add.reduceat(halfway * weight[:, None], first) / total[:, None]
        squares = (halfway[:, 1] - middle[:, 1].repeat(ink.counts)) ** 2 + along[:, 1] ** 2 / 12
        spread = np.sqrt(np.add.reduceat(squares * weight, first) / total)
        ends = ink.points[np.column_stack([first, ink.starts[1:] - 1])]
        arm = ink.points - ends[:, 0].repeat(ink.counts, axis=0)
        swept = np.add.reduceat(arm[:, 0] * along[:, 1] - arm[:, 1] * along[:, 0], first) / 2
        return cls(ink.boxes(), np.add.reduceat(steps, first), middle, spread, ends, np.abs(swept))

    @property
    def width(self) -> Floats:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @property
    def height(self) -> Floats:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def straightness(self) -> Floats:
        """1 for a ruled line, 0 for a closed loop."""
        return np.hypot(*(self.ends[:, 1] - self.ends[:, 0]).T) / (self.length + 1e-12)

    def usual_spread(self) -> float:
        """The median spread, to which dots and bars, and a few huge strokes, make no difference."""
        order = self.spread.argsort()
        weight = np.sqrt(
            self.height[order].clip(max=float(np.percentile(self.height, 80)) or np.inf)
        ).cumsum()
        return max(float(self.spread[order[np.searchsorted(weight, weight[-1] / 2)]]), 1e-9)
