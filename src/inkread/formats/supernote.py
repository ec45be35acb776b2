"""Supernote notebooks (.note), through supernotelib. Coordinates are the screen's pixels."""

import io
from functools import partial
from typing import Any

from PIL import Image

from inkread.errors import needs_extra
from inkread.formats.source import Source
from inkread.ink import Box
from inkread.sheet import Sheet

KIND = "Supernote file"


def read(source: Source) -> list[Sheet]:
    with needs_extra("supernote", "reading Supernote files"):
        import supernotelib

    notebook = supernotelib.load(io.BytesIO(source.read()), policy="loose")
    sheets = []
    for index in range(notebook.get_total_pages()):
        page, size = notebook.get_page(index), (notebook.get_width(), notebook.get_height())
        sideways = page.get_orientation() == page.ORIENTATION_HORIZONTAL
        paper = Box(0, 0, *(size[::-1] if sideways else size))
        sheets.append(Sheet(picture=partial(_render, source, notebook, index), paper=paper))
    return sheets


def _render(source: Source, notebook: Any, index: int) -> Image.Image:
    from supernotelib import converter

    hidden = converter.build_visibility_overlay(background=converter.VisibilityOverlay.INVISIBLE)
    with source.blamed(KIND):
        layers = converter.ImageConverter(notebook).convert(index, hidden).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layers.size, "white"), layers).convert("L")
