"""Cut one line out of a picture: straightened, dark on white, and free of its neighbours' ink."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from inkread.ink import Floats
from inkread.layout.darkness import darkness
from inkread.layout.ruling import without_rules
from inkread.sheet import Grey

_ROWS = 88
_REACH = 2.2  # how far a strip extends from the middle, in thicknesses of the line's band
_MOST_COLUMNS = 30_000
_INK = 70


@dataclass(frozen=True, slots=True)
class Course:
    """Where a line runs in an upright picture."""

    x: Floats
    y: Floats
    thickness: float

    def to_picture(self, points: Floats) -> Floats:
        """Rows of column and row in the whole strip, as points of the picture."""
        x = self.x[0] + points[:, 0] * self.pixel
        return np.column_stack(
            [x, np.interp(x, self.x, self.y) + (points[:, 1] - _ROWS / 2) * self.pixel]
        )

    @property
    def pixel(self) -> float:
        """The size of a strip's pixel in the picture."""
        return 2 * _REACH * self.thickness / _ROWS


def dark_on_light(picture: np.ndarray) -> Grey:
    """A grey picture in which writing of any colour, on a light or a dark ground, is dark."""
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    # Writing is the thin part: it stands out from a local median on one side only.
    sample = (
        cv2.resize(grey, None, fx=min(1, 64 / len(grey)), fy=min(1, 64 / len(grey)))
        if grey.shape[1] > len(grey) > 64
        else grey
    )
    ground = cv2.medianBlur(sample, 31)
    lighter, darker = (
        cv2.norm(cv2.subtract(*pair)) for pair in ((sample, ground), (ground, sample))
    )
    if lighter > 1.3 * darker:
        picture, grey = 255 - picture, 255 - grey
    if picture.ndim == 2:
        return np.asarray(grey)
    # The darkest channel shows pale inks; brightness keeps a highlighter from hiding anything.
    red, green, blue = cv2.split(picture)
    return np.asarray(cv2.addWeighted(grey, 0.5, cv2.min(cv2.min(red, green), blue), 0.5, 0))


def cut_strip(picture: np.ndarray, course: Course, others: np.ndarray) -> tuple[Grey, Floats]:
    """The line's picture, and where its corner lies in the whole strip.

    `others` is a smaller mask of the whole picture, with the bands of all other lines.
    """
    columns = int(np.clip((course.x[-1] - course.x[0]) / course.pixel, 2, _MOST_COLUMNS))
    top_row = course.to_picture(np.column_stack([np.arange(columns) + 0.5, np.full(columns, 0.5)]))
    x = np.tile(top_row[:, 0].astype(np.float32), (_ROWS, 1))
    y = (
        top_row[:, 1].astype(np.float32)
        + np.arange(_ROWS, dtype=np.float32)[:, None] * course.pixel
    )
    strip = dark_on_light(_sample(picture, x, y.astype(np.float32), course.pixel))
    scale_y, scale_x = np.divide(others.shape, picture.shape[:2]).astype(np.float32)
    foreign = cv2.remap(
        others, x * scale_x - 0.5, (y * scale_y - 0.5).astype(np.float32), cv2.INTER_NEAREST
    )

    dark = darkness(strip)
    if (unruled := without_rules(strip, dark)) is not None:
        dark = darkness(unruled)
    own, stray = _sort_ink(dark, foreign)
    dark[cv2.dilate(stray, np.ones((3, 3), np.uint8)) > own] = 0
    left, top, width, height = cv2.boundingRect(own) if own.any() else (0, 0, columns, _ROWS)
    margin = 2 + height // 14
    left, top, right, bottom = (
        max(left - margin, 0),
        max(top - margin, 0),
        left + width + margin,
        top + height + margin,
    )
    return 255 - dark[top:bottom, left:right], np.array([left, top], dtype=np.float64)


def _sample(picture: np.ndarray, x: np.ndarray, y: np.ndarray, pixel: float) -> np.ndarray:
    top = int(np.clip(y.min() - 2, 0, len(picture) - 1))
    part = picture[top : max(int(y.max()) + 3, top + 1)]
    if pixel > 1.4:  # or thin strokes would fall between the samples
        part = cv2.blur(part, (int(pixel + 0.3) | 1,) * 2)
    return cv2.remap(
        part, x - 0.5, y - (top + 0.5), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _sort_ink(dark: Grey, foreign: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of this line's ink and of the ink that strays in from other lines."""
    ink = (dark > _INK).astype(np.uint8)
    count, labelled, boxes, _ = cv2.connectedComponentsWithStats(ink)
    blots = np.asarray(labelled, dtype=np.int32)

    half = int(_ROWS / _REACH / 4)
    band = np.s_[_ROWS // 2 - half : _ROWS // 2 + half]
    foreign[band] = 0
    here = np.bincount(blots[band].ravel(), minlength=count)
    there = np.bincount(blots[foreign > 0], minlength=count)
    at_edge = np.bincount(blots[[0, -1]].ravel(), minlength=count) > 0
    is_stray = (here <= 0.15 * there) & ((there > 0) | at_edge)
    is_shared = (here > 0) & (there > 0) & ~is_stray

    # Letters that touch are parted halfway between the lines, and so are loose dots.
    rows = np.abs(np.arange(_ROWS) - _ROWS / 2)[:, None]
    nearer_other = (
        cv2.distanceTransform(1 - foreign, cv2.DIST_L1, 3, dstType=cv2.CV_8U) < rows - half
    )
    kinds = np.where(is_stray, 2, np.where(is_shared | (here == 0), 1, 0)).astype(np.uint8)[blots]
    stray = ink & ((kinds == 2) | ((kinds == 1) & nearer_other))
    specks = (boxes[:, cv2.CC_STAT_AREA] < 6)[blots]
    return ink & ~stray & ~specks, stray
