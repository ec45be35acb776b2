"""One reMarkable page (.rm) of version 3, 5 or 6. Coordinates are the screen's pixels."""

from __future__ import annotations

import io
import logging
import re
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.limits import ELEMENTS, STROKES, TYPED, Tally
from inkread.formats.source import Source
from inkread.formats.typed import TypedLines
from inkread.ink import Box, check_points
from inkread.sheet import Sheet, Stroke, Tool, TypedText

KIND = "reMarkable page"

_HEADER = 43
_BLOCK = struct.Struct("<I2xBB")  # length, version and type
_LINE_FIELDS = 64  # about how many bytes of a stroke's block are not points
_SCREEN = (1404, 1872)
_TOOLS = {5: Tool.HIGHLIGHTER, 18: Tool.HIGHLIGHTER, 23: Tool.HIGHLIGHTER}
_TOOLS |= {6: Tool.ERASER, 8: Tool.AREA_ERASER}
_COLOURS = {1: "#808080", 2: "#ffffff", 3: "#fbf719", 4: "#00c000", 5: "#ffc0cb", 6: "#4e69c9"}
_COLOURS |= {7: "#b33e39", 9: "#ffed75"}
_HEADING = 2
_ABOVE_TEXT, _BELOW_TEXT = 0xFFFFFFFFFFFE, 0xFFFFFFFFFFFF

# The library warns of each field that newer tablets add, none of which holds ink.
logging.getLogger("rmscene").setLevel(logging.CRITICAL)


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
    import rmscene
    from rmscene import scene_stream
    from rmscene.scene_tree import SceneTree

    _check_blocks(data)
    blocks = list(rmscene.read_blocks(io.BytesIO(data)))
    for block in blocks:
        if (
            isinstance(block, scene_stream.UnreadableBlock)
            and block.info.block_type == scene_stream.SceneLineItemBlock.BLOCK_TYPE
        ):
            raise InkreadError("the reMarkable page has a damaged stroke")
    tree = SceneTree()
    rmscene.build_tree(tree, blocks)

    typed, anchors = _typed(tree.root_text) if tree.root_text else ([], {})
    seen: set[int] = set()
    strokes = [
        stroke
        for layer, group in enumerate(tree.root.children.values())
        for stroke in _strokes(group, np.zeros(2), anchors, layer, seen)
    ]
    width, height = (tree.scene_info and tree.scene_info.paper_size) or _SCREEN
    return Sheet.of_strokes(strokes, typed, Box(-width / 2, 0, width / 2, height))


def _check_blocks(data: bytes) -> None:
    """The library has no limits, and reads a file that is cut short as one with less ink."""
    from rmscene import scene_stream

    at, blocks, strokes, points = _HEADER, Tally(ELEMENTS), Tally(STROKES), 0
    while at + _BLOCK.size <= len(data):
        length, version, kind = _BLOCK.unpack_from(data, at)
        at += _BLOCK.size + length
        blocks.add(1)
        if kind == scene_stream.SceneLineItemBlock.BLOCK_TYPE and length > _LINE_FIELDS:
            strokes.add(1)
            points += (length - _LINE_FIELDS) // (24 if version == 1 else 14)
    if at != len(data):
        raise InkreadError("the reMarkable page is cut short")
    check_points(points)


def _typed(text: Any) -> tuple[list[TypedText], dict[Any, float]]:
    """The typed lines, and the height of each character, to which ink may be anchored."""
    from rmscene import CrdtId
    from rmscene.text import TextDocument

    # The library makes an object of each character, even of those that were deleted.
    items = text.items.sequence_items()
    TYPED.check(sum(item.deleted_length or len(str(item.value)) for item in items))
    typed, y = TypedLines(), text.pos_y
    anchors = {CrdtId(0, _ABOVE_TEXT): y}
    for paragraph in TextDocument.from_scene_item(text).contents:
        size = 56 if paragraph.style.value == _HEADING else 32
        typed.add(str(paragraph), text.pos_x, y - size, size)
        ids = [paragraph.start_id, *(name for run in paragraph.contents for name in run.i)]
        anchors |= dict.fromkeys(ids, y)
        y += 38 + size * (1 + int(0.5 * size * len(str(paragraph)) / max(text.width, 1)))
    return typed.lines, anchors | {CrdtId(0, _BELOW_TEXT): y}


def _strokes(
    item: Any, shift: np.ndarray, anchors: dict[Any, float], layer: int, seen: set[int]
) -> Iterator[Stroke]:
    from rmscene import scene_items

    if id(item) in seen:  # a group that is listed twice is drawn once
        return
    seen.add(id(item))
    if isinstance(item, scene_items.Line):
        points = np.array([(point.x, point.y) for point in item.points]).reshape(-1, 2) + shift
        width = max((point.width for point in item.points), default=0) / 4
        yield _stroke(points, item.tool, item.color, width, layer)
    elif isinstance(item, scene_items.Group) and item.visible.value:
        if item.anchor_id and item.anchor_origin_x:
            shift = shift + (item.anchor_origin_x.value, anchors.get(item.anchor_id.value, 0))
        for child in item.children.values():
            yield from _strokes(child, shift, anchors, layer, seen)
