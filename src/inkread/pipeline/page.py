"""Read a sheet: find its lines, put them in order, read them, and leave out what is no writing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Protocol

import numpy as np

from inkread.decoding.reading import Reading
from inkread.document import Line, Page, Paragraph
from inkread.ink import Box, Floats, Ink, rotation
from inkread.layout import ink_lines
from inkread.layout.direction import writing_direction
from inkread.layout.erasers import visible_strokes
from inkread.layout.order import paragraphs
from inkread.pipeline.assembly import typed_line
from inkread.pipeline.line import TWINS, LineReading
from inkread.readers.levelling import level
from inkread.readers.team import Team
from inkread.sheet import Sheet, TypedText

if TYPE_CHECKING:
    from inkread.layout.detector import Detector

_QUARTER = np.pi / 2
_SAMPLED_LINES = 3


class _Read(Protocol):
    def __call__(self, *, large: bool | None = None) -> tuple[Line, Reading | None]: ...


@dataclass(frozen=True, slots=True)
class _Found:
    body: Floats
    read: _Read


def read_page(sheet: Sheet, reading: LineReading) -> Page:
    found, turn = _in_ink(sheet, reading)
    if sheet.picture:
        more, picture_turn = _in_picture(sheet, reading)
        found, turn = found + more, turn if found else picture_turn
    found += [_typed(text, turn) for text in sheet.typed]

    order = paragraphs(np.array([item.body for item in found]))
    lines: dict[int, Line] = {}
    contexts: dict[int, str] = {}
    for at in (at for group in order for at in group):
        contexts[at] = reading.context
        line, evidence = found[at].read()
        if line.words and (evidence is None or _is_writing(line, evidence)):
            lines[at] = line
            reading.move_on(line.text)

    after = reading.context
    for at, large in _sizes(lines, turn).items():
        reading.context = contexts[at]
        lines[at] = again if (again := found[at].read(large=large)[0]).words else lines[at]
    reading.context = after
    groups = [tuple(lines[at] for at in group if at in lines) for group in order]
    return Page(
        tuple(Paragraph(group) for group in groups if group), sheet, float(np.degrees(turn))
    )


def _in_ink(sheet: Sheet, reading: LineReading) -> tuple[list[_Found], float]:
    strokes = visible_strokes(sheet)
    if not len(strokes):
        return [], 0.0
    ink = sheet.ink.take(strokes)
    lines, turn = ink_lines.find_lines(ink, 0.0)
    # The pen also moves down the page in a list of short words, so a turn must read better.
    if quarters := round(writing_direction(ink) / _QUARTER):
        turned = ink_lines.find_lines(ink, quarters * _QUARTER)
        upright, other = (
            _legibility(reading.setup.team, ink, *layout) for layout in ((lines, turn), turned)
        )
        if other > max(upright, 0) * 1.2 + 0.3:
            lines, turn = turned
    return [
        _Found(
            line.body,
            partial(
                reading.read_ink, ink.take(line.strokes), sheet.numbers[strokes[line.strokes]], turn
            ),
        )
        for line in lines
    ], turn


def _legibility(team: Team, ink: Ink, lines: list[ink_lines.InkLine], turn: float) -> float:
    """Of the lines that hold the most ink, scaled up to all the ink."""
    lengths = ink.lengths()
    upright = ink.moved((ink.points - ink.points[0]) @ rotation(-turn))
    sample = sorted(lines, key=lambda line: -lengths[line.strokes].sum())[: 2 * _SAMPLED_LINES]
    total = sum(team.legibility(level(upright.take(line.strokes))) for line in sample)
    part = sum(lengths[line.strokes].sum() for line in sample)
    return float(total * sum(lengths[line.strokes].sum() for line in lines) / part) if part else 0.0


@cache
def _detector() -> Detector:
    from inkread.layout.detector import Detector

    return Detector()


def _in_picture(sheet: Sheet, reading: LineReading) -> tuple[list[_Found], float]:
    from inkread.layout import picture_lines

    assert sheet.picture
    assert sheet.paper
    paper = sheet.paper
    picture, team = np.asarray(sheet.picture()), reading.setup.team
    scale = np.divide((paper.width, paper.height), picture.shape[1::-1])
    corner = np.array(paper[:2])
    view = picture_lines.Upright.of(picture, _detector())
    del picture
    lines = picture_lines.find_lines(view)
    upright = flipped = 0.0
    for line in lines[:_SAMPLED_LINES]:
        upright += team.legibility(line.picture)
        flipped += team.legibility(line.picture[::-1, ::-1].copy())
        if abs(upright - flipped) > 4:
            break
    if flipped > upright + (1.0 if abs(view.turn) < _QUARTER / 2 else 0.0):
        view = view.upside_down()
        lines = picture_lines.find_lines(view)

    def to_page(to_original: Callable[[Floats], Floats], points: Floats) -> Floats:
        return (to_original(points) * scale + corner).clip(paper[:2], paper[2:])

    size = np.tile(scale * np.linalg.norm(view.to_original[:2, :2], axis=0), 2)
    return [
        _Found(
            line.body * size + np.tile(corner, 2),
            partial(reading.read_picture, line.picture, partial(to_page, line.to_original)),
        )
        for line in lines
    ], view.turn


def _typed(text: TypedText, turn: float) -> _Found:
    left, top, right, bottom = Box.around(
        np.reshape(text.box, (2, 2)) @ rotation(-round(turn / _QUARTER) * _QUARTER)
    )
    margin = (bottom - top) / 4
    return _Found(
        np.array([left, top + margin, right, bottom - margin]),
        partial(_as_typed, text),
    )


def _as_typed(text: TypedText, *, large: bool | None = None) -> tuple[Line, None]:
    return typed_line(text), None


def _is_writing(line: Line, reading: Reading) -> bool:
    """A doodle reads as a few doubtful characters. Bad handwriting reads as many, and is kept."""
    letters = sum(map(str.isalnum, line.text))
    surest = max(word.confidence for word in line.words)
    return letters > 0 and (
        reading.fit > (-2.2 if letters > 1 else -1.5)
        or (letters > 5 and surest > 0.3)
        or letters > 12
    )


def _sizes(lines: dict[int, Line], turn: float) -> dict[int, bool]:
    """For lines that give no clue to their own size, such as "cows": are the letters large?"""
    sideways = round(turn / _QUARTER) % 2

    def heights(line: Line, letters: str) -> list[float]:
        characters = (c for word in line.words for c in word.characters if c.text in letters)
        return [c.box.width if sideways else c.box.height for c in characters]

    twins = TWINS + TWINS.upper()
    written = {at: line for at, line in lines.items() if not line.typed}
    open_lines = [
        at for at, line in written.items() if set(filter(str.isalnum, line.text)) <= set(twins)
    ]
    if not open_lines:
        return {}
    small = [h for line in written.values() for h in heights(line, "aemnr")]
    tall = [h for line in written.values() for h in heights(line, "bdhklABDEFGHKLMNRT123456789")]
    if len(small) < 3 and len(tall) < 3:
        return {}
    low = np.median(small) if len(small) >= 3 else np.median(tall) / 1.8
    high = np.median(tall) if len(tall) >= 3 else 1.8 * low
    sizes = {}
    for at in open_lines:
        own = heights(lines[at], twins)
        if min(own) > 0.55 * low + 0.45 * high:
            sizes[at] = True
        elif max(own) < 0.55 * low + 0.45 * high:
            sizes[at] = False
    return sizes
