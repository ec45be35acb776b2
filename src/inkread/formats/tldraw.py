"""A tldraw document (.tldr), or the one in an Obsidian Ink file (.writing, .drawing)."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from inkread.formats.limits import PAGES, STROKES
from inkread.formats.typed import INDENT, LINE_PITCH, TypedLines
from inkread.ink import Floats, check_points, rotation
from inkread.sheet import Sheet, Stroke, Tool

KIND = "tldraw file"

_PEN_WIDTHS = {"s": 2, "m": 3.5, "l": 5, "xl": 10}
_FONT_SIZES = {"s": 18, "m": 24, "l": 36, "xl": 44}


def read(data: Any) -> Iterator[Sheet]:
    data = data.get("tldraw", data)
    records = data.get("records") or list(data.get("document", data)["store"].values())
    children = defaultdict(list)
    for record in sorted(records, key=lambda record: record.get("index", "")):
        if record["typeName"] == "shape":
            children[record["parentId"]].append(record)

    pages = [record for record in records if record["typeName"] == "page"]
    PAGES.check(len(pages))
    for page in sorted(pages, key=lambda page: page.get("index", "")):
        strokes: list[Stroke] = []
        typed = TypedLines()
        for shape, turn, shift in _placed(children, page["id"], np.eye(2), np.zeros(2)):
            STROKES.check(len(strokes))
            props = shape["props"]
            scale, size = props.get("scale", 1), props.get("size")
            if shape["type"] in ("draw", "highlight") and props["segments"]:
                points = np.vstack([_points(segment) for segment in props["segments"]])
                points = points * (props.get("scaleX", 1), props.get("scaleY", 1)) @ turn + shift
                pen = shape["type"] == "draw"
                width = _PEN_WIDTHS.get(size, 3.5) * scale * (1 if pen else 8)
                strokes.append(
                    Stroke(
                        points,
                        Tool.PEN if pen else Tool.HIGHLIGHTER,
                        width,
                        props.get("color", "black"),
                    )
                )
            else:
                font, plain = _FONT_SIZES.get(size, 24) * scale, props.get("text")
                lines = [(plain, False)] if plain else _paragraphs(props.get("richText", {}))
                for row, (text, is_heading) in enumerate(lines):
                    top = shift[1] + LINE_PITCH * font * row
                    typed.add(text, shift[0], top, font, is_heading=is_heading)
        yield Sheet.of_strokes(strokes, typed.lines)


def _placed(
    children: Any, parent: str, turn: Floats, shift: Floats
) -> Iterator[tuple[Any, Floats, Floats]]:
    """The shapes under `parent`, each with the turn and shift that put it on the page."""
    shapes = children.pop(parent, [])
    STROKES.check(len(shapes))
    for shape in shapes:
        own = (
            rotation(shape.get("rotation", 0)) @ turn,
            np.array([shape["x"], shape["y"]]) @ turn + shift,
        )
        yield shape, *own
        yield from _placed(children, shape["id"], *own)


def _points(segment: Any) -> Floats:
    if "path" not in segment:
        return np.array([(point["x"], point["y"]) for point in segment["points"]]).reshape(-1, 2)
    # x, y and pressure: the first point in single precision, then differences in half precision.
    data = base64.b64decode(segment["path"])
    check_points(len(data) // 6 - 1)
    values = np.concatenate([np.frombuffer(data[:12], "<f4"), np.frombuffer(data[12:], "<f2")])
    return values.reshape(-1, 3)[:, :2].cumsum(axis=0, dtype=np.float64)


def _paragraphs(node: Any) -> Iterator[tuple[str, bool]]:
    """The lines of rich text as they are shown, each with whether it is a heading."""
    kind, children = node.get("type"), node.get("content", [])
    if kind in ("paragraph", "heading"):
        text = "".join(
            part.get("text", "\n" * (part.get("type") == "hardBreak")) for part in children
        )
        yield from ((line, kind == "heading") for line in text.split("\n"))
        return
    for number, child in enumerate(children, node.get("attrs", {}).get("start", 1)):
        box = "☑ " if child.get("attrs", {}).get("checked") else "☐ "
        marker = {"bulletList": "• ", "orderedList": f"{number}. ", "taskList": box}.get(kind, "")
        for at, (line, is_heading) in enumerate(_paragraphs(child)):
            yield (INDENT if at and marker else marker) + line, is_heading
