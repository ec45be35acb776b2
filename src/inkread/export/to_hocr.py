"""hOCR 1.2."""

from inkread.document import Document
from inkread.export.grid import Grid
from inkread.export.markup import render


def write(document: Document, title: str) -> bytes:
    return render("hocr.xml", document=document, title=title, grid_of=Grid.of)
