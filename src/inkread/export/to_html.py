"""One self-contained web page: each sheet with its words over it, coloured by confidence."""

from inkread.document import Document
from inkread.export.markup import render


def write(document: Document, title: str) -> bytes:
    return render("document.html", document=document, title=title)
