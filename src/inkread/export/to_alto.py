"""ALTO 4.3."""

from inkread.document import Document
from inkread.export.grid import Grid
from inkread.export.markup import render


def write(document: Document, title: str) -> bytes:
    return render("alto.xml", document=document, title=title, grid_of=Grid.of)
