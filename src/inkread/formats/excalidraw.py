"""An Excalidraw drawing, or a library, each item of which is a page."""

from typing import Any

import numpy as np

from inkread.formats.limits import PAGES, STROKES
from inkread.formats.typed import TypedLines
from inkread.ink import rotation
from inkread.sheet import Sheet, Stroke, Tool

KIND = "Excalidraw file"

_TURNS = np.linspace(0, 2 * np.pi, 49)
_OUTLINES = {
    "rectangle": np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]),
    "diamond": np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5), (0.5, 0)]),
    "ellipse": (np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) + 1) / 2,
}


def read(data: Any) -> list[Sheet]:
    if "elements" in data:
        return [_sheet(data["elements"])]
    items = data["libraryItems"] if "libraryItems" in data else data["library"]
    PAGES.check(len(items))
    return [_sheet(item["elements"] if isinstance(item, dict) else item) for item in items]


def _sheet(elements: Any) -> Sheet:
    elements = [element for element in elements if not element.get("isDeleted")]
    STROKES.check(len(elements))
    strokes: list[Stroke] = []
    typed = TypedLines()
    for element in elements:
        kind, place = element["type"], (element["x"], element["y"])
        if kind == "text":
            typed.add(element["text"], *place, element["fontSize"])
        elif element.get("points") or kind in _OUTLINES:
            size = (element["width"], element["height"])
            points = (
                _OUTLINES[kind] * size if kind in _OUTLINES else np.array(element["points"])[:, :2]
            )
            middle = (points.min(axis=0) + points.max(axis=0)) / 2
            points = (points - middle) @ rotation(element.get("angle", 0)) + middle + place
            tool = Tool.PEN if kind in ("freedraw", "draw") else Tool.SHAPE
            strokes.append(
                Stroke(
                    points,
                    tool,
                    2 * element.get("strokeWidth", 1),
                    element.get("strokeColor", "black"),
                )
            )
    return Sheet.of_strokes(strokes, typed.lines)
