"""Find the lines in a scan or photo."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from inkread.ink import Floats, rotation
from inkread.layout.detector import band_thickness
from inkread.layout.paper import blank_the_desk, find_paper, flattening
from inkread.layout.phrases import Phrases, join_phrases
from inkread.layout.picture_marks import Marks
from inkread.layout.strips import Course, cut_strip
from inkread.sheet import Grey

Detect = Callable[[np.ndarray], np.ndarray]

_MOST_PIXELS = 7_000_000
_LONGEST_SIDE = 30_000
_CROSSED = 0.5  # the share of the lines beside a rule whose bands may run into it
_SKEW_FOLLOWED = np.radians(7)  # lines that slope less are cut out as they run


@dataclass(frozen=True, slots=True)
class Upright:
    """A picture turned and flattened so that its lines run across it, perhaps upside down."""

    picture: np.ndarray
    to_original: Floats
    """The perspective transform back to the given picture."""
    bands: np.ndarray

    @classmethod
    def of(cls, picture: np.ndarray, detect: Detect) -> Upright:
        shrink = min(
            1.0,
            np.sqrt(_MOST_PIXELS / np.prod(picture.shape[:2])),
            _LONGEST_SIDE / max(picture.shape),
        )
        original = np.array(picture.shape[1::-1])
        if shrink < 1:
            picture = cv2.resize(
                picture,
                np.ceil(original * shrink).astype(int).tolist(),
                interpolation=cv2.INTER_AREA,
            )
        view = cls(picture, np.diag([*(original / picture.shape[1::-1]), 1]), detect(picture))
        if not view.bands.any():
            return view

        small = cv2.resize(picture, view.bands.shape[::-1])
        corners = find_paper(
            small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), view.bands
        )
        if corners is not None:
            view = view._warped(*flattening(corners * view.scale), detect)
            blank_the_desk(view.bands)
        if abs(angle := _direction(view.bands, view.scale)) > _SKEW_FOLLOWED:
            view = view._turned(angle, detect)
        return view

    @property
    def scale(self) -> Floats:
        """From the mask's x and y to the picture's."""
        return np.divide(self.picture.shape[1::-1], self.bands.shape[::-1])

    @property
    def turn(self) -> float:
        """The direction, in the given picture, of this one's rows."""
        start, end = self.restore(np.array([(0.4, 0.5), (0.6, 0.5)]) * self.picture.shape[1::-1])
        return float(np.arctan2(*(end - start)[::-1]))

    def restore(self, points: Floats) -> Floats:
        return np.asarray(cv2.perspectiveTransform(points[None], self.to_original)[0])

    def upside_down(self) -> Upright:
        rows, columns = self.picture.shape[:2]
        flip = np.array([(-1, 0, columns), (0, -1, rows), (0, 0, 1)])
        return Upright(
            cv2.flip(self.picture, -1), self.to_original @ flip, cv2.flip(self.bands, -1)
        )

    def _turned(self, angle: float, detect: Detect) -> Upright:
        rows, columns = self.picture.shape[:2]
        corners = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)]) @ rotation(-angle)
        matrix = np.vstack([np.column_stack([rotation(-angle).T, -corners.min(axis=0)]), (0, 0, 1)])
        width, height = np.ptp(corners, axis=0).round().astype(int).clip(1, _LONGEST_SIDE).tolist()
        return self._warped(matrix, (width, height), detect)

    def _warped(self, matrix: Floats, size: tuple[int, int], detect: Detect) -> Upright:
        ground = np.median(self.picture[::16, ::16], axis=(0, 1)) * np.ones(3)
        picture = cv2.warpPerspective(self.picture, matrix, size, borderValue=ground.tolist())
        return Upright(picture, self.to_original @ np.linalg.inv(matrix), detect(picture))


@dataclass(frozen=True, slots=True)
class PictureLine:
    picture: Grey
    body: Floats
    """The left, top, right and bottom of its small letters in the upright picture."""
    to_original: Callable[[Floats], Floats]
    """From the columns and rows of `picture` to the given picture."""


def find_lines(view: Upright, marks: Marks) -> list[PictureLine]:
    """The longest come first. No line crosses a rule between two columns."""
    rules = _between_writing(marks.upright_rules, view)
    bands = view.bands.copy()
    for left, top, right, bottom in _in_mask(rules, view):
        bands[top:bottom, (left + right) // 2] = 0
    labels, phrases = _phrases(bands, view.scale)
    if not phrases:
        return []
    ends = np.array([(c.x[0], c.x[-1], c.y[0], c.y[-1], 0.5 * c.thickness) for c in phrases])
    # The rules of a table stray into its cells as the ink of other lines does.
    for left, top, right, bottom in _in_mask(marks.level_rules, view) if len(rules) else ():
        area = labels[top : bottom + 1, left:right]
        area[area == 0] = len(phrases) + 1
    groups = join_phrases(Phrases(*ends.T), rules)
    groups.sort(key=lambda group: ends[group[0], 0] - ends[group[-1], 1])

    def line(group: list[int]) -> PictureLine:
        course = _extended([phrases[at] for at in group], view.picture.shape[1], rules)
        other = np.ones(len(phrases) + 2, dtype=np.uint8)
        other[[0, *(at + 1 for at in group)]] = 0
        picture, corner = cut_strip(view.picture, course, other.take(labels))
        middle, half = course.y.mean(), course.thickness / 2
        body = np.array([ends[group[0], 0], middle - half, ends[group[-1], 1], middle + half])
        return PictureLine(
            picture, body, lambda points: view.restore(course.to_picture(points + corner))
        )

    return [line(group) for group in groups]


def _in_mask(boxes: Floats, view: Upright) -> list[list[int]]:
    return (boxes / np.tile(view.scale, 2)).round().astype(int).tolist()


def _between_writing(rules: Floats, view: Upright) -> Floats:
    """Those that part columns. People write across a printed margin, and it parts nothing."""
    parting = []
    for left, top, right, bottom in _in_mask(rules, view):
        rows, x = view.bands[top:bottom], min((left + right) // 2, view.bands.shape[1] - 1)
        sides = min(rows[:, :x].any(axis=1).sum(), rows[:, x:].any(axis=1).sum())
        parting.append(rows[:, x].sum() <= _CROSSED * sides)
    return rules[np.array(parting, dtype=bool)]


def _direction(bands: np.ndarray, scale: Floats) -> float:
    """The angle of the long bands, from -90 to 90 degrees."""
    total = 0j
    for outline in cv2.findContours(bands, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        moments = cv2.moments((outline * scale).astype(np.float32))
        axis = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"])
        if abs(axis) > 0.8 * (moments["mu20"] + moments["mu02"]) > 0:
            total += axis / abs(axis) * moments["m00"]
    return float(np.angle(total) / 2)


def _phrases(bands: np.ndarray, scale: Floats) -> tuple[np.ndarray, list[Course]]:
    """Each band's course, and a map that gives every band its number, counted from 1."""
    labels, courses = np.zeros(bands.shape, dtype=np.int32), []
    for (left, top), blot in _blots(bands, band_thickness(bands)):
        filled = np.flatnonzero(heights := blot.sum(axis=0))
        if heights.sum() < 12 or heights.max() < 2:
            continue
        middles = (np.arange(len(blot)) + 0.5) @ blot[:, filled] / heights[filled]
        thickness = float(np.percentile(heights[filled], 65))
        degree = int(np.clip(len(filled) / thickness / 6 + 0.3, 0, 3))
        curve = np.polynomial.Polynomial.fit(
            filled + 0.5, middles, degree, domain=(0, len(heights)), w=heights[filled]
        )
        x = np.linspace(filled[0], filled[-1] + 1, 16)
        courses.append(
            Course((x + left) * scale[0], (curve(x) + top) * scale[1], thickness * scale[1])
        )
        labels[top : top + blot.shape[0], left : left + blot.shape[1]][blot > 0] = len(courses)
    return labels, courses


def _blots(
    bands: np.ndarray, thickness: float, tries: int = 2
) -> Iterator[tuple[Floats, np.ndarray]]:
    """Connected parts with their corners. Bands of two lines that a bridge joins come apart."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(bands, connectivity=4)
    for label in range(1, count):
        left, top, width, height, _ = boxes[label]
        blot = (labels[top : top + height, left : left + width] == label).astype(np.uint8)
        runs = (np.diff(blot, axis=0, prepend=0) == 1).sum(axis=0)
        if tries and np.count_nonzero(runs > 1) > 1.5 * thickness:
            narrowed = cv2.morphologyEx(
                blot, cv2.MORPH_OPEN, np.ones((1, int(3 * thickness) | 1), np.uint8)
            )
            for corner, part in _blots(narrowed, 2 * thickness, tries - 1):
                yield corner + (left, top), part
        else:
            yield np.array([left, top]), blot


def _extended(phrases: list[Course], width: int, rules: Floats) -> Course:
    """One course through a line's phrases, on past their ends: a band is shorter than its line."""
    x, y = np.concatenate([p.x for p in phrases]), np.concatenate([p.y for p in phrases])
    thickness = float(
        np.average([p.thickness for p in phrases], weights=[np.ptp(p.x) ** 2 for p in phrases])
    )
    order = x.argsort()
    rules = rules[(rules[:, 1] < y.mean()) & (y.mean() < rules[:, 3])]
    before, after = rules[rules[:, 0] < x.min(), 2], rules[rules[:, 2] > x.max(), 0]
    ends = (
        max(x.min() - 2 * thickness, 0, *before.clip(max=x.min())),
        min(x.max() + 2 * thickness, width, *after.clip(min=x.max())),
    )
    knots = np.linspace(*ends, 48)
    return Course(knots, np.interp(knots, x[order], y[order]), thickness)
