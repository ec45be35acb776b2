"""What is found on a sheet before it is read: in its ink, in its picture, and typed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import repeat
from typing import TYPE_CHECKING, Protocol

import numpy as np

from inkread.document import StrokePart, Unread
from inkread.ink import Box, Floats, Indices, Ink
from inkread.layout.direction import writing_direction
from inkread.layout.erasers import visible_strokes
from inkread.layout.ink_regions import InkRegions, find_regions
from inkread.pipeline.line import LineReading, ReadLine
from inkread.pipeline.regrouping import regrouped
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import level
from inkread.sheet import Sheet, Tool
from inkread.structure.entries import Mark

if TYPE_CHECKING:
    from inkread.layout.detector import Detector

QUARTER = np.pi / 2

_SAMPLED_LINES = 3
_STRAIGHT, _LEVEL = 1.12, 0.15  # a rule's length and thickness at most, against its span


class _Read(Protocol):
    def __call__(self, *, large: bool | None = None) -> ReadLine: ...


@dataclass(frozen=True, slots=True)
class FoundLine:
    body: Box
    box: Box
    """Both are on the page turned upright."""
    read: _Read
    roles: Floats | None = None
    kinds: dict[int, Floats] = field(default_factory=dict)
    """The segmenter's probabilities of each `Kind`, by the number of the stroke."""
    unread: Callable[[], Unread] | None = None
    """Gives its strokes as they are."""


@dataclass(frozen=True, slots=True)
class Found:
    lines: list[FoundLine] = field(default_factory=list)
    turn: float = 0.0
    marks: Callable[[set[int]], list[Mark]] = lambda _: []
    """All that is drawn, given the numbers of the strokes that turned out to be writing."""
    struck: list[Indices] = field(default_factory=list)
    """Indices into the sheet's ink."""


def in_ink(sheet: Sheet, reading: LineReading) -> Found:
    strokes = visible_strokes(sheet)
    if not len(strokes):
        return Found()
    ink, numbers, setup = sheet.ink.take(strokes), sheet.numbers[strokes], reading.setup
    tools = [sheet.styles[at].tool for at in strokes] if sheet.styles else [Tool.PEN] * len(ink)
    shapes = np.equal(tools, Tool.SHAPE)
    regions = find_regions(ink, 0.0, setup.segmenter, shapes)
    # The pen also moves down the page in a list of short words, so a turn must read better.
    if quarters := round(writing_direction(ink) / QUARTER):
        turned = find_regions(ink, quarters * QUARTER, setup.segmenter, shapes)
        upright, other = (_legibility(setup.readers, each) for each in (regions, turned))
        if other > max(upright, 0) * 1.2 + 0.3:
            regions = turned
    boxes = regions.upright.boxes()
    lines = [
        FoundLine(
            Box(*line.body.tolist()),
            Box.around(boxes[line.strokes].reshape(-1, 2)),
            partial(reading.read_ink, ink.take(line.strokes), numbers[line.strokes], regions.turn),
            line.roles,
            dict(zip(numbers[line.strokes].tolist(), line.kinds, strict=True)),
            partial(_as_it_is, ink, numbers, line.strokes),
        )
        for line in regrouped(regions, setup.readers)
    ]
    marks = partial(_ink_marks, ink, regions.upright, numbers)
    return Found(lines, regions.turn, marks, [strokes[group] for group in regions.struck])


def _as_it_is(ink: Ink, numbers: Indices, strokes: Indices) -> Unread:
    own = ink.take(strokes)
    parts = map(StrokePart, numbers[strokes].tolist(), repeat(0), own.counts.tolist())
    return Unread(own.box, tuple(parts))


def _ink_marks(ink: Ink, upright: Ink, numbers: Indices, written: set[int]) -> list[Mark]:
    drawn = [at for at, number in enumerate(numbers.tolist()) if number not in written]
    if not drawn:
        return []
    ink, upright = ink.take(drawn), upright.take(drawn)
    boxes = upright.boxes()
    short, long = np.sort(boxes[:, 2:] - boxes[:, :2]).T
    straight = (upright.lengths() < _STRAIGHT * long) & (short < _LEVEL * long)
    columns = (numbers[drawn], ink.counts, ink.boxes(), boxes, straight)
    return [
        Mark(Unread(Box(*given), (StrokePart(number, 0, count),)), Box(*box), is_straight)
        for number, count, given, box, is_straight in zip(
            *(c.tolist() for c in columns), strict=True
        )
    ]


def _legibility(readers: Ensemble, regions: InkRegions) -> float:
    """Of the lines that hold the most ink, scaled up to all the lines."""
    ink, lengths = regions.upright, regions.upright.lengths()
    lines = sorted((line.strokes for line in regions.lines), key=lambda at: -lengths[at].sum())
    sample = lines[: 2 * _SAMPLED_LINES]
    total = sum(readers.legibility(level(ink.take(strokes))) for strokes in sample)
    part = sum(lengths[strokes].sum() for strokes in sample)
    return float(total * sum(lengths[strokes].sum() for strokes in lines) / part) if part else 0.0


@cache
def _detector() -> Detector:
    from inkread.layout.detector import Detector

    return Detector()


def in_picture(sheet: Sheet, reading: LineReading) -> Found:
    if not (sheet.picture and sheet.paper):
        return Found()
    from inkread.layout import picture_lines
    from inkread.layout.picture_marks import find_marks

    paper = sheet.paper
    picture, readers = np.asarray(sheet.picture()), reading.setup.readers
    scale = np.divide((paper.width, paper.height), picture.shape[1::-1])
    corner = np.array(paper[:2])
    view = picture_lines.Upright.of(picture, _detector())
    del picture
    marks = find_marks(view.picture, view.bands)
    lines = picture_lines.find_lines(view, marks)
    upright = flipped = 0.0
    for line in lines[:_SAMPLED_LINES]:
        upright += readers.legibility(line.picture)
        flipped += readers.legibility(line.picture[::-1, ::-1].copy())
        if abs(upright - flipped) > 4:
            break
    if flipped > upright + (1.0 if abs(view.turn) < QUARTER / 2 else 0.0):
        view = view.upside_down()
        marks = find_marks(view.picture, view.bands)
        lines = picture_lines.find_lines(view, marks)

    def to_page(to_original: Callable[[Floats], Floats], points: Floats) -> Floats:
        return (to_original(points) * scale + corner).clip(paper[:2], paper[2:])

    size = np.tile(scale * np.linalg.norm(view.to_original[:2, :2], axis=0), 2)

    def placed(box: Floats) -> Box:
        return Box(*(box * size + np.tile(corner, 2)).tolist())

    def mark(box: Floats, *, is_straight: bool) -> Mark:
        corners = to_page(view.restore, box[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2))
        return Mark(Unread(Box.around(corners)), placed(box), is_straight)

    drawn = [mark(box, is_straight=True) for box in (*marks.level_rules, *marks.upright_rules)]
    drawn += [mark(box, is_straight=False) for box in marks.drawings]
    found = [
        FoundLine(
            placed(line.body),
            placed(line.body + np.array([0, -1, 0, 1]) * (line.body[3] - line.body[1]) / 2),
            partial(reading.read_picture, line.picture, partial(to_page, line.to_original)),
        )
        for line in lines
    ]
    return Found(found, view.turn, lambda _: drawn)
