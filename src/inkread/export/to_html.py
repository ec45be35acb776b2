"""One self-contained web page: each sheet with its words over it, and its blocks below."""

from collections.abc import Iterable

from inkread.document import Page
from inkread.export.cutouts import Cutouts
from inkread.export.markup import render


def write(pages: Iterable[Page], title: str) -> bytes:
    return render("document.html", pages=pages, title=title, cutouts_of=Cutouts)
