"""One self-contained web page: each sheet with its words over it, coloured by confidence."""

from collections.abc import Iterable

from inkread.document import Page
from inkread.export.markup import render


def write(pages: Iterable[Page], title: str) -> bytes:
    return render("document.html", pages=pages, title=title)
