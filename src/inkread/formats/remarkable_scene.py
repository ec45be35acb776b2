"""The scene in version 6 of reMarkable's pages: groups of strokes, and one block of typed text.

The layout is as the rmscene library has it, whose files the tests read. It is not used here because
it cannot be installed beside a current `packaging`.
"""

from __future__ import annotations

import heapq
import struct
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.limits import ELEMENTS, STROKES, TYPED, Tally
from inkread.formats.remarkable_fields import Id, Record
from inkread.ink import check_points

Value = TypeVar("Value")

ROOT: Id = (0, 1)

_BLOCK = struct.Struct("<I2xBB")  # length, version and type
_GROUP, _HIGHLIGHT_ITEM, _GROUP_ITEM, _LINE_ITEM, _TEXT, _INFO = 2, 3, 4, 5, 7, 13
_LINE_FIELDS = 64  # about how many bytes of a stroke's block are not points
_PARTS = {_LINE_ITEM: "stroke", _TEXT: "block of typed text", _HIGHLIGHT_ITEM: "highlight"}
# By the block's version: a point, and how many of its units of width make a pixel.
_POINTS = {
    1: (np.dtype([("xy", "<f4", 2), ("", "V8"), ("width", "<f4"), ("", "V4")]), 1),
    2: (np.dtype([("xy", "<f4", 2), ("", "V2"), ("width", "<u2"), ("", "V2")]), 4),
}


class Item(NamedTuple, Generic[Value]):
    """A member of a sequence, with those that it was put between."""

    left: Id
    right: Id
    value: Value


class Line(NamedTuple):
    points: np.ndarray
    pen: int
    colour: int
    width: float


class Paragraph(NamedTuple):
    style: int | None
    ids: list[Id]
    characters: list[str]


class Text(NamedTuple):
    paragraphs: list[Paragraph]
    left: float
    top: float
    width: float


@dataclass(slots=True)
class Group:
    items: dict[Id, Item[Line | Id | None]] = field(default_factory=dict)
    """Lines, other groups, and what only keeps a place in the order."""
    visible: bool = True
    anchor: tuple[float, Id] | None = None
    """Its origin: an x, and the character whose height it follows."""


class Scene:
    def __init__(self, data: memoryview) -> None:
        """`data` is what follows the file's header."""
        self.groups: dict[Id, Group] = defaultdict(Group)
        self.text: Text | None = None
        self.paper: tuple[int, int] | None = None
        self._characters = Tally(TYPED)
        for kind, version, block in _blocks(data):
            try:
                self._add(kind, version, Record(block))
            except ValueError as error:
                part = _PARTS.get(kind, "layer")
                raise InkreadError(f"the reMarkable page has a damaged {part}") from error

    def _add(self, kind: int, version: int, block: Record) -> None:
        if kind == _GROUP:
            _describe(self.groups[block.id(1)], block)
        elif kind in (_HIGHLIGHT_ITEM, _GROUP_ITEM, _LINE_ITEM):
            parent, name, left, right = (block.id(number) for number in (1, 2, 3, 4))
            deleted = block.number(5, "I")
            value: Line | Id | None = None
            if kind != _HIGHLIGHT_ITEM and block.rest and not deleted:
                (content := block.record(6)).take(1)  # its kind, again
                value = content.id(2) if kind == _GROUP_ITEM else _line(content, version)
            self.groups[parent].items[name] = Item(left, right, value)
        elif kind == _TEXT:
            self.text = self._text(block)
        elif kind == _INFO:
            with suppress(ValueError):  # older tablets leave out the size
                for number in (1, 2, 3):
                    block.record(number)
                self.paper = block.record(5).unpack("II")

    def _text(self, block: Record) -> Text:
        block.id(1)
        content = block.record(2)
        runs, formats = content.record(1).record(1), content.record(2).record(1)
        characters: dict[Id, Item[str]] = {}
        for _ in range(runs.varint()):
            characters |= self._run(runs.record(0))
        styles = {}
        for _ in range(formats.varint()):
            name, _ = formats.bare_id(), formats.id(1)
            styles[name] = formats.record(2).unpack("xB")[0]

        paragraphs: list[Paragraph] = []
        for name in in_order(characters):
            if (character := characters[name].value) == "\n":
                paragraphs.append(Paragraph(styles.get(name), [name], []))
                continue
            if not paragraphs:
                paragraphs.append(Paragraph(styles.get((0, 0)), [(0, 0)], []))
            paragraphs[-1].ids.append(name)
            paragraphs[-1].characters.append(character)
        left, top = block.record(3).unpack("dd")
        return Text(paragraphs, left, top, block.number(4, "f"))

    def _run(self, run: Record) -> dict[Id, Item[str]]:
        """Each character has the next id. Deleted ones, and changes of font, are empty."""
        (author, first), left, right = (run.id(number) for number in (2, 3, 4))
        count, text = run.number(5, "I"), ""
        if run.has_record(6):
            string = run.record(6)
            size, _ = string.varint(), string.take(1)
            text = str(string.take(size), "utf-8")
        count = count or len(text) or 1
        self._characters.add(count)
        names = [left, *((author, first + at) for at in range(count)), right]
        return {
            names[at + 1]: Item(names[at], names[at + 2], text[at : at + 1]) for at in range(count)
        }


def _blocks(data: memoryview) -> list[tuple[int, int, memoryview]]:
    """The type, version and bytes of each. Limits are checked before any is parsed."""
    at, blocks, strokes, points = 0, [], Tally(STROKES), 0
    while at + _BLOCK.size <= len(data):
        length, version, kind = _BLOCK.unpack_from(data, at)
        at += _BLOCK.size + length
        blocks.append((kind, version, data[at - length : at]))
        ELEMENTS.check(len(blocks))
        if kind == _LINE_ITEM and length > _LINE_FIELDS and version in _POINTS:
            strokes.add(1)
            points += (length - _LINE_FIELDS) // _POINTS[version][0].itemsize
    if at != len(data):
        raise InkreadError("the reMarkable page is cut short")
    check_points(points)
    return blocks


def _line(record: Record, version: int) -> Line:
    pen, colour, _, _ = (record.number(at, code) for at, code in enumerate("IIdf", 1))
    if version not in _POINTS:
        raise InkreadError(f"strokes of version {version} in a reMarkable page are not read")
    layout, to_a_pixel = _POINTS[version]
    points = np.frombuffer(record.record(5).rest, layout)
    return Line(points["xy"], pen, colour, float(points["width"].max(initial=0)) / to_a_pixel)


def _describe(group: Group, block: Record) -> None:
    block.record(2)  # its label
    group.visible = block.register(3).number(2, "?")
    if block.has_record(7):
        character = block.register(7).id(2)
        for number in (8, 9):
            block.record(number)
        group.anchor = block.register(10).number(2, "f"), character


def in_order(items: Mapping[Id, Item[Value]]) -> list[Id]:
    """Each after its left neighbour and before its right. In a tie, the later author is first."""
    followers: dict[Id, list[Id]] = defaultdict(list)
    for name, item in items.items():
        if item.left in items:
            followers[item.left].append(name)
        if item.right in items:
            followers[name].append(item.right)
    waits = Counter(name for names in followers.values() for name in names)
    ready = sorted((-author, count) for author, count in items if not waits[author, count])
    order = []
    while ready:
        negated, count = heapq.heappop(ready)
        order.append((-negated, count))
        for name in followers[-negated, count]:
            waits[name] -= 1
            if not waits[name]:
                heapq.heappush(ready, (-name[0], name[1]))
    if len(order) < len(items):
        raise InkreadError("the reMarkable page is damaged: its parts have no order")
    return order
