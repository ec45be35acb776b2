"""Whole, non-negative coordinates, which hOCR needs and ALTO's users expect."""

from __future__ import annotations

import math
from typing import NamedTuple

from inkread.document import Page
from inkread.ink import Box

_LEAST_SIDE = 500


class Grid(NamedTuple):
    extent: Box
    scale: float

    @classmethod
    def of(cls, page: Page) -> Grid:
        """A picture keeps its pixels. Ink in tiny units is enlarged."""
        extent = page.sheet.extent
        side = max(extent.width, extent.height)
        return cls(extent, 1.0 if page.sheet.picture or not 0 < side < _LEAST_SIDE else 2000 / side)

    def __call__(self, box: Box) -> Box:
        left, top, right, bottom = (
            (side - start) * self.scale
            for side, start in zip(box, self.extent[:2] * 2, strict=True)
        )
        return Box(
            max(math.floor(left), 0), max(math.floor(top), 0), math.ceil(right), math.ceil(bottom)
        )
