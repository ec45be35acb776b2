"""Xournal (.xoj) and Xournal++ (.xopp) notebooks. Coordinates are in points."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.limits import PAGES, STROKES
from inkread.formats.parsing import check_coordinates
from inkread.formats.typed import TypedLines
from inkread.ink import Box
from inkread.sheet import Sheet, Stroke, Tool

KIND = "Xournal file"

_NUMBER = re.compile(r"\S+")
_TOOLS = {"highlighter": Tool.HIGHLIGHTER, "eraser": Tool.ERASER}


def read(root: Element) -> Iterator[Sheet]:
    pages = root.findall("page")
    PAGES.check(len(pages))
    return map(_sheet, pages)


def _sheet(page: Element) -> Sheet:
    drawn = [
        (stroke, depth)
        for depth, layer in enumerate(page.findall("layer"))
        for stroke in layer.iter("stroke")
    ]
    STROKES.check(len(drawn))
    check_coordinates([stroke.text or "" for stroke, _ in drawn], _NUMBER)
    typed = TypedLines()
    for text in page.iter("text"):
        typed.add(text.text or "", *(float(text.attrib[k]) for k in ("x", "y", "size")))
    width, height = (float(page.get(side, "0").replace(",", ".")) for side in ("width", "height"))
    paper = Box(0, 0, width, height) if width and height else None
    return Sheet.of_strokes([_stroke(*each) for each in drawn], typed.lines, paper)


def _stroke(element: Element, layer: int) -> Stroke:
    # Some releases wrote numbers with the decimal comma of the user's locale.
    values = np.array((element.text or "").replace(",", ".").split(), dtype=np.float64)
    if len(values) % 2:
        raise InkreadError("a stroke has an odd number of coordinates")
    width = float((element.get("width") or "0").split(None, 1)[0].replace(",", "."))
    colour = element.get("color", "black")
    tool = _TOOLS.get(element.get("tool", ""), Tool.PEN)
    return Stroke(
        values.reshape(-1, 2), tool, width, colour[:7] if colour[:1] == "#" else colour, layer
    )
