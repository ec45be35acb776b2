"""Fill in the HTML and XML templates, which escape everything that they are given."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator
from typing import NamedTuple

import jinja2
from PIL import Image, ImageColor

from inkread import __version__
from inkread.ink import Box, Floats
from inkread.sheet import Sheet, Stroke, Tool

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


class Trace(NamedTuple):
    """A stroke as it is drawn on white paper."""

    points: Floats
    width: float
    colour: tuple[int, ...]
    opacity: float


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")


def traces(sheet: Sheet) -> Iterator[Trace]:
    if not len(sheet.ink):
        return
    boxes = sheet.ink.boxes()
    usual = float(sorted(boxes[:, 3] - boxes[:, 1])[2 * len(boxes) // 3]) / 14 or 1.0
    styles = sheet.styles or [Stroke(())] * len(sheet.ink)
    colours = [_colour(style.colour) for style in styles]
    # Ink that was written on a dark page would not show.
    on_dark = sum(min(colour) > 200 for colour in colours) > len(colours) / 2
    for points, style, colour in zip(sheet.ink, styles, colours, strict=True):
        if style.tool == Tool.ERASER:
            yield Trace(points, style.width, (255, 255, 255), 1.0)
        elif style.tool != Tool.AREA_ERASER:
            shown = (0, 0, 0) if on_dark and min(colour) > 200 else colour
            points = points.repeat(2, axis=0) if len(points) == 1 else points
            yield Trace(
                points, style.width or usual, shown, 0.35 if style.tool == Tool.HIGHLIGHTER else 1.0
            )


def framed(box: Box, part: float = 0.02) -> Box:
    """The box with a margin, so that it has some area and cuts off no stroke's width."""
    margin = part * max(box.width, box.height) or 1.0
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def _colour(name: str) -> tuple[int, ...]:
    try:
        return ImageColor.getrgb(str(name).replace("light-", ""))[:3]
    except ValueError:
        return (0, 0, 0)


def picture_url(sheet: Sheet) -> str:
    assert sheet.picture
    picture, file = sheet.picture(), io.BytesIO()
    picture.thumbnail((2000, 2000), Image.Resampling.BOX)
    picture.save(file, "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _points(points: Floats, separator: str = " ") -> str:
    return separator.join(f"{x:.8g} {y:.8g}" for x, y in points.tolist())


_TEMPLATES.globals |= {
    "traces": traces,
    "framed": framed,
    "picture_url": picture_url,
    "version": __version__,
}
_TEMPLATES.filters["points"] = _points
