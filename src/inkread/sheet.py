"""A page before it is read, in the one form that all formats give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkread.ink import Box, Floats, Indices, Ink, Strokes

if TYPE_CHECKING:
    from PIL.Image import Image

    from inkread.formats.source import Source

Grey = NDArray[np.uint8]
"""A picture, from 0 for black to 255 for white."""


class Tool(IntEnum):
    PEN = 0
    HIGHLIGHTER = 1
    ERASER = 2
    """Hides the earlier ink of its layer under its path."""
    AREA_ERASER = 3
    """Hides the earlier ink of its layer inside its path."""
    SHAPE = 4
    """Made by the app's shape tool, so not writing."""


class Stroke(NamedTuple):
    points: ArrayLike
    tool: Tool = Tool.PEN
    width: float = 0.0
    """0 where the file does not say."""
    colour: str = "#000000"
    layer: int = 0


class TypedText(NamedTuple):
    """One line of text that was typed, with the place that it roughly takes up."""

    text: str
    """With its bullet or check box, if the app shows one."""
    box: Box
    is_heading: bool = False


class Origin(NamedTuple):
    """The file behind a sheet, for exports that keep the original page."""

    kind: str
    source: Source
    to_sheet: Floats | None = None
    """For a PDF page: rows of x, y and 1 in its own space, times this, are sheet coordinates."""
    full_picture: Callable[[], Image] | None = None
    """The picture at its full size, where the sheet's may be reduced."""


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    ink: Ink = field(default_factory=lambda: Ink.of([]))
    numbers: Indices = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    """Each stroke's index in the input, which may also hold empty strokes."""
    styles: Sequence[Stroke] = ()
    """For each stroke, how it was drawn. Empty where the input does not say."""
    typed: Sequence[TypedText] = ()
    picture: Callable[[], Image] | None = None
    """Loads the scan or photo. Pictures are large, so a sheet does not keep one."""
    paper: Box | None = None
    """The edges of the page, where it has any."""
    origin: Origin | None = None

    @classmethod
    def of_points(cls, strokes: Strokes) -> Sheet:
        return cls(*Ink.parse(strokes))

    @classmethod
    def of_strokes(
        cls, strokes: Sequence[Stroke], typed: Sequence[TypedText] = (), paper: Box | None = None
    ) -> Sheet:
        ink, numbers = Ink.parse(stroke.points for stroke in strokes)
        styles = [strokes[number]._replace(points=()) for number in numbers]
        return cls(ink, numbers, styles, typed, None, paper)

    @property
    def extent(self) -> Box:
        """The paper and everything that is on it or beside it."""
        boxes = [text.box for text in self.typed] + ([self.paper] if self.paper else [])
        return Box.union([*boxes, self.ink.box] if len(self.ink) else boxes)
