"""One reMarkable page (.rm) of version 3, 5 or 6. Coordinates are the screen's pixels."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.limits import ELEMENTS, STROKES, Tally
from inkread.formats.remarkable_fields import Id
from inkread.formats.remarkable_scene import ROOT, Line, Scene, Text, in_order
from inkread.formats.source import Source
from inkread.formats.typed import INDENT, TypedLines
from inkread.ink import Box
from inkread.sheet import Sheet, Stroke, Tool, TypedText

KIND = "reMarkable page"

_HEADER = 43
_SCREEN = (1404, 1872)
_TOOLS = {5: Tool.HIGHLIGHTER, 18: Tool.HIGHLIGHTER, 23: Tool.HIGHLIGHTER}
_TOOLS |= {6: Tool.ERASER, 8: Tool.AREA_ERASER}
_COLOURS = {1: "#808080", 2: "#ffffff", 3: "#fbf719", 4: "#00c000", 5: "#ffc0cb", 6: "#4e69c9"}
_COLOURS |= {7: "#b33e39", 9: "#ffed75"}
_HEADING = 2
_MARKERS = {4: "• ", 5: f"{INDENT}• ", 6: "☐ ", 7: "☑ "}  # by the style of a paragraph
_ABOVE_TEXT, _BELOW_TEXT = 0xFFFFFFFFFFFE, 0xFFFFFFFFFFFF


def read(source: Source) -> list[Sheet]:
    return [read_page(source.read())]


def read_page(data: bytes) -> Sheet:
    header = re.match(rb"reMarkable \.lines file, version=(\d+)", data)
    version = int(header[1]) if header else None
    if version in (3, 5):
        return Sheet.of_strokes(list(_old_strokes(data, version)), paper=Box(0, 0, *_SCREEN))
    if version == 6:
        return _scene(data)
    raise InkreadError(
        f"only versions 3, 5 and 6 of reMarkable pages are read, not {version or 'this'}"
    )


def _old_strokes(data: bytes, version: int) -> Iterator[Stroke]:
    line = struct.Struct("<II8xI" if version == 3 else "<II12xI")
    at, strokes = _HEADER + 4, Tally(STROKES)
    try:
        for layer in range(struct.unpack_from("<I", data, _HEADER)[0]):
            (count,), at = struct.unpack_from("<I", data, at), at + 4
            ELEMENTS.check(layer)
            strokes.add(count)
            for _ in range(count):
                pen, colour, points = line.unpack_from(data, at)
                # x, y, speed, direction, width and pressure
                rows = np.frombuffer(data, "<f4", 6 * points, at + line.size).reshape(-1, 6)
                at += line.size + rows.nbytes
                yield _stroke(rows[:, :2], pen, colour, float(rows[:, 4].max(initial=0)), layer)
    except (struct.error, ValueError) as error:
        raise InkreadError("the reMarkable page is cut short") from error


def _stroke(points: np.ndarray, pen: int, colour: int, width: float, layer: int) -> Stroke:
    return Stroke(points, _TOOLS.get(pen, Tool.PEN), width, _COLOURS.get(colour, "#000000"), layer)


def _scene(data: bytes) -> Sheet:
    scene = Scene(memoryview(data)[_HEADER:])
    typed, anchors = _typed(scene.text) if scene.text else ([], {})
    unseen = dict(scene.groups)  # a group that is listed twice is drawn once

    def drawn(item: Line | Id | None, shift: np.ndarray, layer: int) -> Iterator[Stroke]:
        if isinstance(item, Line):
            yield _stroke(item.points + shift, item.pen, item.colour, item.width, layer)
        elif item and (group := unseen.pop(item, None)) and group.visible:
            if group.anchor:
                shift = shift + (group.anchor[0], anchors.get(group.anchor[1], 0))
            for name in in_order(group.items):
                yield from drawn(group.items[name].value, shift, layer)

    layers = unseen.pop(ROOT).items if ROOT in unseen else {}
    kept = filter(None, (layers[name].value for name in in_order(layers)))
    strokes = [s for layer, item in enumerate(kept) for s in drawn(item, np.zeros(2), layer)]
    width, height = scene.paper or _SCREEN
    return Sheet.of_strokes(strokes, typed, Box(-width / 2, 0, width / 2, height))


def _typed(text: Text) -> tuple[list[TypedText], dict[Id, float]]:
    """The typed lines, and the height of each character, to which ink may be anchored."""
    typed, y = TypedLines(), text.top
    anchors = {(0, _ABOVE_TEXT): y}
    for paragraph in text.paragraphs:
        words, size = "".join(paragraph.characters), 56 if paragraph.style == _HEADING else 32
        shown = words and _MARKERS.get(paragraph.style or 0, "") + words
        typed.add(shown, text.left, y - size, size, is_heading=paragraph.style == _HEADING)
        anchors |= dict.fromkeys(paragraph.ids, y)
        y += 38 + size * (1 + int(0.5 * size * len(words) / max(text.width, 1)))
    return typed.lines, anchors | {(0, _BELOW_TEXT): y}
