"""SVG: stroked paths as strokes, and filled outlines as a picture. Coordinates are CSS pixels."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

import cv2
import numpy as np
import svgelements
from PIL import Image

from inkread.formats import tldraw
from inkread.formats.limits import STROKES, TYPED, Limit, Tally, expansion
from inkread.formats.parsing import XML_DEPTH, check_coordinates, json_value
from inkread.formats.source import Source
from inkread.formats.typed import TypedLines
from inkread.ink import Box, Floats
from inkread.sheet import Sheet, Stroke, Tool

KIND = "SVG file"

COPIES = Limit(100_000, "elements that <use> copies")

_SHAPES = {"path", "polyline", "polygon", "line", "rect", "circle", "ellipse", "text"}
_INHERITED = ("transform", "d", "points")  # svgelements parses these anew for each descendant
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")
_XLINK = "{http://www.w3.org/1999/xlink}href"
_SIDE = 2000  # pixels
_ALONG = np.linspace(0, 1, 7)[1:]


def read(content: tuple[Element, Source]) -> Iterable[Sheet]:
    root, source = content
    # Obsidian Ink keeps the pen's own points beside their picture.
    if (embedded := root.find("metadata/tldraw")) is not None:
        return tldraw.read(json_value((embedded.text or "").encode()))

    _check_size(root, source)
    strokes: list[Stroke] = []
    fills: list[tuple[list[Floats], int]] = []
    typed = TypedLines()
    for element in svgelements.SVG.parse(io.BytesIO(source.read()), on_error="raise").elements():
        if element.values.get("visibility") == "hidden":
            continue
        if isinstance(element, svgelements.Text) and element.text:
            place = element.transform.point_in_matrix_space((element.x, element.y))
            size = float(element.font_size or 16) * abs(element.transform.determinant) ** 0.5
            typed.add(" ".join(element.text.split()), place.x, place.y - size, size)
        elif isinstance(element, svgelements.Shape):
            outlines = list(_outlines(element))
            if _shows(element.stroke) and (
                not _shows(element.fill) or "fill" not in element.values
            ):
                strokes += [_stroke(outline, element) for outline in outlines]
            elif _shows(element.fill) and element.fill.opacity > 0.6 and outlines:
                fills.append((outlines, round(255 * element.fill.luma)))
    STROKES.check(len(strokes))
    sheet = Sheet.of_strokes(strokes, typed.lines)
    if not fills:
        return [sheet]
    box = Box.around(np.vstack([outline for outlines, _ in fills for outline in outlines]))
    margin = 0.03 * max(box.width, box.height) + 1
    paper = Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)
    return [replace(sheet, picture=partial(_render, fills, paper), paper=paper)]


def _check_size(root: Element, source: Source) -> None:
    """Of the drawing as it is once each `<use>` has been replaced by what it refers to."""
    written = list(root.iter())
    STROKES.check(sum(element.tag in _SHAPES for element in written))
    TYPED.check(sum(len((text.text or "").strip()) for text in root.iter("text")))
    named = {element.get("id"): element for element in written}
    characters = Tally(expansion(source.size()))
    geometry: list[str] = []
    waiting = [(root, 1, 0)]
    while waiting:
        element, depth, inherited = waiting.pop()
        XML_DEPTH.check(depth)
        COPIES.check(len(geometry) + 1 - len(written))
        characters.add(inherited + len(element.text or "") + sum(map(len, element.attrib.values())))
        geometry.append(element.get("d") or element.get("points", ""))
        children, link = list(element), element.get("href", element.get(_XLINK, ""))
        if element.tag == "use" and link[1:] in named:
            children.append(named[link[1:]])
        if children:
            inherited += sum(len(element.get(name, "")) for name in _INHERITED)
            waiting += [(child, depth + 1, inherited) for child in children]
    check_coordinates(geometry, _NUMBER)


def _shows(colour: Any) -> bool:
    return colour is not None and colour.value is not None and colour.alpha > 0


def _outlines(shape: Any) -> Iterator[Floats]:
    points: list[Any] = []
    for segment in [*shape.segments(transformed=True), svgelements.Move(None, (0, 0))]:
        if isinstance(segment, svgelements.Move):
            if len(points) > 1:
                yield np.array(points, dtype=np.float64)
            points = [tuple(segment.end)]
        elif isinstance(segment, svgelements.Linear):
            points.append(tuple(segment.end))
        else:
            points += map(tuple, segment.npoint(_ALONG))


def _stroke(points: Floats, shape: Any) -> Stroke:
    tool = Tool.PEN if isinstance(shape, svgelements.Path | svgelements.Polyline) else Tool.SHAPE
    if shape.stroke.opacity * float(shape.values.get("opacity", 1)) < 0.6:
        tool = Tool.HIGHLIGHTER
    return Stroke(points, tool, float(shape.implicit_stroke_width or 1), shape.stroke.hexrgb)


def _render(fills: list[tuple[list[Floats], int]], paper: Box) -> Image.Image:
    scale = _SIDE / max(paper.width, paper.height)
    ground = 0 if np.median([grey for _, grey in fills]) > 200 else 255
    picture = np.full((round(paper.height * scale), round(paper.width * scale)), ground, np.uint8)
    for outlines, grey in fills:
        fixed = [((outline - paper[:2]) * scale * 16).astype(np.int32) for outline in outlines]
        cv2.fillPoly(picture, fixed, (grey,), cv2.LINE_AA, shift=4)
        # Where an outline crosses itself OpenCV leaves a hole, which its edges narrow.
        cv2.polylines(picture, fixed, True, (grey,), 1, cv2.LINE_AA, shift=4)
    return Image.fromarray(picture)
