"""Xournal (.xoj) and Xournal++ (.xopp) notebooks. Coordinates are in points."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from inkread.errors import InkreadError
from inkread.ink import Box
from inkread.sheet import Sheet, Stroke, Tool, typed_lines

KIND = "Xournal file"

_TOOLS = {"highlighter": Tool.HIGHLIGHTER, "eraser": Tool.ERASER}


def read(root: Element) -> Iterator[Sheet]:
    for page in root.iter("page"):
        strokes = [
            _stroke(stroke, depth)
            for depth, layer in enumerate(page.iter("layer"))
            for stroke in layer.iter("stroke")
        ]
        typed = [
            line
            for text in page.iter("text")
            for line in typed_lines(
                text.text or "", *(float(text.attrib[k]) for k in ("x", "y", "size"))
            )
        ]
        width, height = (
            float(page.get(side, "0").replace(",", ".")) for side in ("width", "height")
        )
        yield Sheet.of_strokes(
            strokes, typed, Box(0, 0, width, height) if width and height else None
        )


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
