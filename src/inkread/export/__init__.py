"""From a document to the bytes of an output file. Each format's module has a `write` function."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from inkread.errors import InkreadError

if TYPE_CHECKING:
    from inkread.document import Document, Page

SUFFIXES = {
    "text": ".txt",
    "markdown": ".md",
    "json": ".json",
    "html": ".html",
    "pdf": ".pdf",
    "hocr": ".hocr",
    "alto": ".xml",
    "inkml": ".inkml",
}


def export(document: Document | Iterable[Page], format: str, title: str = "Handwriting") -> bytes:
    """The document in one of the formats of `SUFFIXES`.

    Given pages as they are read, it keeps only what it has made of each.
    """
    if format not in SUFFIXES:
        raise InkreadError(f"unknown format {format!r}; there are {', '.join(SUFFIXES)}")
    # A file's name may hold bytes that no document can.
    title = "".join(character if character.isprintable() else "?" for character in title)
    pages = getattr(document, "pages", document)
    data: bytes = import_module(f"{__name__}.to_{format}").write(pages, title)
    return data
