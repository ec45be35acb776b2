"""Pictures of parts of a page, for what stays ink in formats that are mostly text."""

from __future__ import annotations

import base64
import io
from functools import cached_property

import numpy as np
from PIL import Image

from inkread.document import Block, Page, StrokePart, Unread
from inkread.export.markup import render
from inkread.ink import Box, Ink, rotation
from inkread.sheet import Sheet, Tool
from inkread.structure.entries import overlap

_WORD_PIXELS = 26  # how high the page's usual word is shown
_MOST_PIXELS = 900
_MARGIN = 0.2  # of a word's height


class Cutouts:
    def __init__(self, page: Page) -> None:
        self._page, self._turn = page, round(page.turn / 90) % 4
        heights = [word.box.width if self._turn % 2 else word.box.height for word in page.words]
        extent = page.extent
        self._word = (
            float(np.median(heights) if heights else 0)
            or max(extent.width, extent.height) / 30
            or 1.0
        )

    def url(self, node: Block | Unread) -> str:
        """A data URL: an SVG of its strokes, or a JPEG of its part of the page's picture."""
        if node.parts:
            kind, data = "svg+xml", self._svg(node)
        else:
            kind, data = "jpeg", self._jpeg(node.box)
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _svg(self, node: Block | Unread) -> bytes:
        sheet, box = self._page.sheet, node.box
        near = [part for part, around in self._erasers if min(overlap(around, box)) >= 0]
        parts = sorted((*node.parts, *near))
        places = np.searchsorted(sheet.numbers, [part.stroke for part in parts])
        ink = Ink.of([sheet.ink[at][p.start : p.stop] for at, p in zip(places, parts, strict=True)])
        ink = ink.moved(ink.points @ (upright := rotation(-self._turn * np.pi / 2).round()))
        styles = [sheet.styles[at] for at in places] if sheet.styles else ()
        view = self._with_margin(Box.around(np.reshape(box, (2, 2)) @ upright))
        return render(
            "cutout.svg", sheet=Sheet(ink, places, styles), view=view, scale=self._scale(view)
        )

    def _jpeg(self, box: Box) -> bytes:
        paper = self._page.sheet.paper
        assert paper
        view = Box(*np.clip(self._with_margin(box), paper[:2] * 2, paper[2:] * 2).tolist())
        pixels = np.subtract(view, paper[:2] * 2) * self._picture.width / paper.width
        left, top, right, bottom = pixels.tolist()
        part = self._picture.crop((left, top, right + 1, bottom + 1)).rotate(
            90 * self._turn, expand=True
        )
        part.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
        # A new image, so that none of a photo's metadata comes along.
        Image.fromarray(np.asarray(part)).save(file := io.BytesIO(), "JPEG", quality=85)
        return file.getvalue()

    @cached_property
    def _erasers(self) -> list[tuple[StrokePart, Box]]:
        """They are drawn too, so that what they took from a stroke is not seen."""
        sheet = self._page.sheet
        return [
            (StrokePart(int(sheet.numbers[at]), 0, len(sheet.ink[at])), Box.around(sheet.ink[at]))
            for at, style in enumerate(sheet.styles)
            if style.tool == Tool.ERASER
        ]

    @cached_property
    def _picture(self) -> Image.Image:
        assert self._page.sheet.picture
        return self._page.sheet.picture()

    def _with_margin(self, box: Box) -> Box:
        margin = _MARGIN * self._word
        return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)

    def _scale(self, view: Box) -> float:
        return min(_WORD_PIXELS / self._word, _MOST_PIXELS / max(view.width, view.height))
