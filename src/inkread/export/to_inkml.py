"""InkML: every stroke as a trace, and groups of views that attach the text to them."""

from collections.abc import Iterable

import numpy as np

from inkread.document import Document, Page
from inkread.errors import InkreadError
from inkread.export.markup import render
from inkread.sheet import Tool


def write(pages: Iterable[Page], title: str) -> bytes:
    document = Document(tuple(pages))
    if document.words and not any(len(page.sheet.ink) for page in document.pages):
        raise InkreadError(f"{title}: has no pen strokes to write as InkML; use alto or hocr")
    brushes = {Tool.HIGHLIGHTER: "highlighter", Tool.ERASER: "eraser", Tool.AREA_ERASER: "eraser"}
    # InkML has no pages, so each is set below the one before.
    placed, floor = [], None
    for page in document.pages:
        sheet = page.sheet
        shift = 0.0 if floor is None else floor - sheet.extent.top
        floor = sheet.extent.bottom + shift + 0.1 * sheet.extent.height
        tools = [style.tool for style in sheet.styles] or [Tool.PEN] * len(sheet.ink)
        traces = [
            (
                number,
                brushes.get(tool),
                ", ".join(" ".join(map(_decimal, p)) for p in (points + (0, shift)).tolist()),
            )
            for number, tool, points in zip(sheet.numbers.tolist(), tools, sheet.ink, strict=True)
        ]
        placed.append((page, traces))
    return render("inkml.xml", pages=placed, title=title)


def _decimal(value: float) -> str:
    return np.format_float_positional(value, precision=9, fractional=False, trim="-")
