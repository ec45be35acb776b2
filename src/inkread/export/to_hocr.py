"""hOCR 1.2."""

from collections.abc import Iterable

from inkread.document import Block, Page
from inkread.export.grid import Grid
from inkread.export.markup import render


def write(pages: Iterable[Page], title: str) -> bytes:
    return render("hocr.xml", pages=pages, title=title, grid_of=Grid.of, together=Block)
