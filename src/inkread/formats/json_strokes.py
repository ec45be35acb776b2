"""Strokes in JSON, in the few shapes that web pads and SDKs write them."""

from collections.abc import Iterator
from typing import Any

from inkread.errors import InkreadError
from inkread.formats.limits import PAGES, STROKES
from inkread.ink import check_points
from inkread.sheet import Sheet, Stroke, Tool

KIND = "JSON stroke file"

_TOOLS = {"highlighter": Tool.HIGHLIGHTER, "eraser": Tool.ERASER, "shape": Tool.SHAPE}


def read(data: Any) -> Iterator[Sheet]:
    pages = data["pages"] if isinstance(data, dict) and "pages" in data else [data]
    if not isinstance(pages, list):
        raise InkreadError('"pages" is not a list')
    PAGES.check(len(pages))
    return map(_sheet, pages)


def _sheet(page: Any) -> Sheet:
    strokes = page.get("strokes") if isinstance(page, dict) else page
    if not isinstance(strokes, list):
        raise InkreadError('this JSON is not a list of strokes, and has no "strokes" list')
    STROKES.check(len(strokes))
    return Sheet.of_strokes([_stroke(stroke, number) for number, stroke in enumerate(strokes)])


def _stroke(stroke: Any, number: int) -> Stroke:
    tool, points = Tool.PEN, stroke
    if isinstance(stroke, dict):
        tool = _TOOLS.get(str(stroke.get("tool")), Tool.PEN)
        points = stroke.get("points", stroke.get("pointers"))
        if isinstance(stroke.get("x"), list):
            check_points(len(stroke["x"]))
            points = list(zip(stroke["x"], stroke["y"], strict=True))
    if not isinstance(points, list):
        raise InkreadError(f'stroke {number} has no "points", "pointers", or "x" and "y" lists')
    pairs = [(point["x"], point["y"]) if isinstance(point, dict) else point for point in points]
    width = float(stroke.get("width") or 0) if isinstance(stroke, dict) else 0
    return Stroke(pairs, tool, width)
