"""What is drawn in a scan or photo: the rules of tables, underlines, and drawings."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from inkread.ink import Floats
from inkread.layout.detector import band_thickness
from inkread.sheet import Grey

_BAND_PIXELS = 10  # the picture is searched at a size at which a line's band is this thick
_MOST_PIXELS = 1_500_000
_AS_DARK = 0.45  # against the writing: the paper's own ruling is paler
# In thicknesses of a band.
_SHORTEST_RULE, _SHORTEST_UPRIGHT_RULE, _SMALLEST_DRAWING = 5, 6, 5
_MOST_RULES = 60  # more than that are squared paper
_MOST_INK = 0.3  # of a drawing's box: a solid blot is a shadow or the desk


class Marks(NamedTuple):
    """Rows of left, top, right and bottom."""

    level_rules: Floats
    upright_rules: Floats
    drawings: Floats


def find_marks(picture: np.ndarray, bands: np.ndarray) -> Marks:
    """`bands` is the smaller mask of the lines of writing."""
    thickness = band_thickness(bands) or _BAND_PIXELS
    zoom = min(_BAND_PIXELS / thickness, np.sqrt(_MOST_PIXELS / bands.size))
    size = np.maximum(np.multiply(bands.shape[::-1], zoom).astype(int), 1).tolist()
    unit = max(round(thickness * zoom), 2)
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    while grey.shape[1] >= 2 * size[0] and len(grey) >= 2 * size[1]:
        grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    written = np.asarray(cv2.resize(bands, size, interpolation=cv2.INTER_NEAREST), np.uint8)
    dark = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, _block(unit, unit))
    full = np.percentile(dark[written > 0], 93) if written.any() else dark.max()
    ink = (dark > max(_AS_DARK * full, 25)).astype(np.uint8)

    level, upright = (
        _runs(ink, 1, _SHORTEST_RULE * unit),
        _runs(ink, _SHORTEST_UPRIGHT_RULE * unit, 1),
    )
    level_rules = _boxes(level & ~written)
    upright_rules = _boxes(upright)
    level_rules = level_rules[level_rules[:, 2] - level_rules[:, 0] > _SHORTEST_RULE * unit]
    if max(len(level_rules), len(upright_rules)) > _MOST_RULES:
        level_rules = upright_rules = np.empty((0, 4))

    loose = ink * (cv2.dilate(written, _block(2 * unit, 2 * unit)) == 0)
    drawings = []
    for left, top, right, bottom in _boxes(cv2.dilate(loose, _block(3, 3))).astype(int).tolist():
        area = np.s_[top:bottom, left:right]
        is_inside = min(left, top, size[0] - right, size[1] - bottom) > unit
        is_large = min(right - left, bottom - top) > _SMALLEST_DRAWING * unit
        # The paper's edge goes round all the writing, and a scrap of ruling has no curves.
        is_curved = (loose[area] & ~(level[area] | upright[area])).sum() > 0.25 * loose[area].sum()
        is_sparse = loose[area].mean() < _MOST_INK and written[area].mean() < 0.1
        if is_inside and is_large and is_curved and is_sparse:
            drawings.append((left, top, right, bottom))
    scale = np.tile(np.divide(picture.shape[1::-1], size), 2)
    return Marks(*(np.reshape(b, (-1, 4)) * scale for b in (level_rules, upright_rules, drawings)))


def _block(rows: int, columns: int) -> np.ndarray:
    return np.ones((rows | 1, columns | 1), np.uint8)


def _runs(ink: Grey, rows: int, columns: int) -> Grey:
    """The ink that runs straight for so far, give or take a little slope."""
    widened = cv2.dilate(ink, _block(3, 1) if columns > rows else _block(1, 3))
    return np.asarray(
        cv2.morphologyEx(widened, cv2.MORPH_OPEN, _block(rows, columns), borderValue=(0,))
    )


def _boxes(mask: np.ndarray) -> Floats:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:, :4].astype(np.float64)
    return np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:]])
