"""W3C InkML, also inside a wrapper such as Wacom's `<paper>`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.limits import PAGES, STROKES
from inkread.ink import Floats, check_points
from inkread.sheet import Sheet, Stroke, Tool

KIND = "InkML file"

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_NUMBER = r"(?:[-+]\s*+)?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_VALUE = re.compile(rf"""(?:([!'"])\s*+)?({_NUMBER}|-?#[0-9A-Fa-f]+|[TF*?])""")
_POINT_CHARACTERS = 2000  # X and Y are looked for among the first so many of a point
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "himetric": 0.01}


@dataclass(frozen=True, slots=True)
class _Context:
    columns: tuple[int, int] = (0, 1)
    """Where X and Y stand among a point's values."""
    signs: tuple[int, int] = (1, 1)
    per_millimetre: float | None = None
    brush: Element | None = None


def read(root: Element) -> list[Sheet]:
    pages = list(root.iter("ink"))
    PAGES.check(len(pages))
    if any(ink.find(".//ink") is not None for ink in pages):
        raise InkreadError("one <ink> stands inside another")
    return [Sheet.of_strokes(_Reader(ink).strokes()) for ink in pages]


class _Reader:
    def __init__(self, ink: Element) -> None:
        self._ink = ink
        self._named = {e.get(_XML_ID, e.get("id")): e for e in ink.iter() if e.tag != "trace"}
        self._has_plain_traces = ink.find("trace") is not None
        # Any number of traces and contexts may refer to the same element.
        self._named_context = cache(lambda element: self._context(element, _Context()))
        self._format, self._style = cache(_format), cache(_style)

    def strokes(self) -> list[Stroke]:
        traces = list(islice(self._traces(self._ink, _Context()), STROKES.most + 1))
        STROKES.check(len(traces))
        check_points(sum((trace.text or "").count(",") for trace, _ in traces))
        # Devices may differ in resolution. The first one's units are the page's.
        unit = next((c.per_millimetre for _, c in traces if c.per_millimetre), None)
        strokes = []
        for number, (trace, context) in enumerate(traces):
            scale = unit / context.per_millimetre if unit and context.per_millimetre else 1.0
            hovers = trace.get("type") == "penUp"
            points = _points("" if hovers else trace.text or "", context.columns, number)
            style = self._style(context.brush, unit)
            strokes.append(style._replace(points=points * context.signs * scale))
        return strokes

    def _traces(self, parent: Element, context: _Context) -> Iterator[tuple[Element, _Context]]:
        for element in parent:
            if element.tag == "context":
                context = self._context(element, context)
            elif element.tag == "traceFormat":
                context = replace(self._format(element, None), brush=context.brush)
            elif element.tag == "brush":
                context = replace(context, brush=element)
            elif element.tag == "definitions":
                # Traces may be defined here and only shown by views.
                if not self._has_plain_traces:
                    defined = Element("group")
                    defined.extend(e for e in element if e.tag in ("trace", "traceGroup"))
                    yield from self._traces(defined, context)
            elif element.tag in ("trace", "traceGroup"):
                own = context
                if (named := self._referred(element, "context")) is not None:
                    own = self._named_context(named)
                if (brush := self._referred(element, "brush")) is not None:
                    own = replace(own, brush=brush)
                yield from (
                    [(element, own)] if element.tag == "trace" else self._traces(element, own)
                )

    def _referred(self, element: Element, kind: str) -> Element | None:
        name = element.get(f"{kind}Ref")
        return self._named.get(name.lstrip("#")) if name else None

    def _part(self, element: Element, kind: str) -> Element | None:
        inline = element.find(kind)
        return self._referred(element, kind) if inline is None else inline

    def _context(self, element: Element, context: _Context) -> _Context:
        if (base := self._referred(element, "context")) is not None:
            context = self._named_context(base)
        source = self._part(element, "inkSource")
        layout = self._part(element, "traceFormat")
        if layout is None and source is not None:
            layout = source.find("traceFormat")
        if layout is not None:
            context = replace(self._format(layout, source), brush=context.brush)
        brush = self._part(element, "brush")
        return context if brush is None else replace(context, brush=brush)


def _format(layout: Element, source: Element | None) -> _Context:
    channels = list(layout.iter("channel"))
    names = [channel.get("name", "").upper() for channel in channels]
    if "X" not in names or "Y" not in names:
        raise InkreadError("a trace format has no X or no Y channel")
    x, y = names.index("X"), names.index("Y")
    sign_x, sign_y = (-1 if channels[at].get("orientation") == "-ve" else 1 for at in (x, y))
    resolution = None
    for entry in [] if source is None else source.iter("channelProperty"):
        length = _MILLIMETRES.get(entry.get("units", "").removeprefix("1/"))
        if (entry.get("channel"), entry.get("name")) == ("X", "resolution") and length:
            resolution = float(entry.attrib["value"]) / length
    return _Context((x, y), (sign_x, sign_y), resolution)


def _points(text: str, columns: tuple[int, int], number: int) -> Floats:
    """Values may be absolute (!), differences (') or second differences (")."""
    if stray := re.search(r"[^-+\d\s.,eE!'\"#A-Fa-fT*?]", text):
        raise InkreadError(
            f"trace {number} holds {text[stray.start() :][:8]!r}, which is not a number"
        )
    parts = filter(None, map(str.strip, text.split(",")))
    rows = [_VALUE.findall(point[:_POINT_CHARACTERS]) for point in parts]
    if any(len(row) <= max(columns) for row in rows):
        raise InkreadError(f"trace {number} has a point with too few values")
    points = np.empty((len(rows), 2))
    for axis, column in enumerate(columns):
        mode, place, speed, given = "!", 0.0, 0.0, 0.0
        places = []
        for row in rows:
            mode, value = row[column][0] or mode, row[column][1]
            if value not in "*?":  # these repeat the last value
                given = (
                    int(value.replace("#", ""), 16)
                    if "#" in value
                    else float("".join(value.split()))
                )
            speed = given - place if mode == "!" else given if mode == "'" else speed + given
            place += speed
            places.append(place)
        points[:, axis] = places
    return points


def _style(brush: Element | None, per_millimetre: float | None) -> Stroke:
    entries = {e.get("name"): e for e in ([] if brush is None else brush.iter("brushProperty"))}
    values = {name: entry.get("value", "") for name, entry in entries.items()}
    width = 0.0
    if "width" in entries and per_millimetre:
        length = _MILLIMETRES.get(entries["width"].get("units", ""), 0)
        width = float(values["width"]) * length * per_millimetre
    tool = Tool.PEN
    see_through = float(values.get("transparency") or 0) > 0 and values.get("tip") == "rectangle"
    if see_through or values.get("rasterOp") == "maskPen":
        tool = Tool.HIGHLIGHTER
    elif brush is not None and "eraser" in brush.get(_XML_ID, "").lower():
        tool = Tool.ERASER
    return Stroke((), tool, width, values.get("color", "#000000"))
