"""PDF: ink annotations as strokes, typed text as it is, and the rest of a page as a picture.

Coordinates are points from the top left corner of the page as shown.
"""

from __future__ import annotations

import ctypes
import io
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
import pypdfium2
from PIL import Image
from pypdfium2 import raw

from inkread.errors import InkreadError
from inkread.formats import pdf_limits
from inkread.formats.limits import MB, PAGES, TYPED
from inkread.formats.pdf_streams import DAMAGED, ENCRYPTED
from inkread.formats.source import Source
from inkread.ink import Box, Floats, rotation
from inkread.sheet import Origin, Sheet, Stroke, Tool, TypedText

KIND = "PDF"

_LONGEST_SIDE = 2400  # pixels
_MOST_KEPT = 32 * MB
_PDFIUM = threading.RLock()  # the library is not thread-safe


def read(source: Source) -> Iterator[Sheet]:
    pdf_limits.check(source)
    with closing(_Document(source)) as document:
        for index in range(document.count()):
            with document.page(index) as page:
                sheet = _sheet(page, document, index)
            yield sheet


class _Counted(io.BufferedReader):
    taken = 0

    def readinto(self, buffer: Any, /) -> int:
        self.taken += len(buffer)
        return super().readinto(buffer)


class _Document:
    """Stays open from page to page, since opening takes longer the more pages there are.

    PDFium keeps whatever it has loaded, so the file is opened anew once that is much. After
    `close`, it is open only while a page is in use.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._open: tuple[_Counted, Any] | None = None
        self._closed = False

    def count(self) -> int:
        with self._opened() as document:
            PAGES.check(len(document))
            return len(document)

    @contextmanager
    def page(self, index: int) -> Iterator[Any]:
        with self._opened() as document, closing(document[index]) as page:
            yield page

    def close(self) -> None:
        with _PDFIUM:
            self._closed = True
            self._release()

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        with _PDFIUM, self.source.blamed(KIND):
            file, document = self._open = self._open or _open(self.source)
            try:
                yield document
            finally:
                if self._closed or file.taken > _MOST_KEPT:
                    self._release()

    def _release(self) -> None:
        if self._open:
            (file, document), self._open = self._open, None
            document.close()
            file.close()


def _open(source: Source) -> tuple[_Counted, Any]:
    file = _Counted(cast(io.RawIOBase, source.open()))
    try:
        document = pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        file.close()
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise InkreadError(ENCRYPTED if locked else DAMAGED) from error
    file.taken = 0
    return file, document


def _to_sheet(page: Any) -> Floats:
    """The matrix by which rows of x, y and 1 in the page's own space become sheet coordinates."""
    left, bottom, right, top = page.get_bbox()
    turn = np.diag([1, -1]) @ rotation(np.radians(page.get_rotation())).round()
    corner = (np.array([(left, bottom), (right, top)]) @ turn).min(axis=0)
    return np.vstack([turn, -corner])


def _sheet(page: Any, document: _Document, index: int) -> Sheet:
    matrix = _to_sheet(page)
    drawn = (
        next(page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]), None) is not None
    )
    strokes: list[Stroke] = []
    for annotation in _annotations(page):
        drawn |= raw.FPDFAnnot_GetSubtype(annotation) in (
            raw.FPDF_ANNOT_STAMP,
            raw.FPDF_ANNOT_FREETEXT,
        )
        strokes += _strokes(annotation, matrix)
    sheet = Sheet.of_strokes(strokes, list(_typed(page, matrix)), Box(0, 0, *page.get_size()))
    picture = partial(_render, document, index) if drawn else None
    return replace(sheet, picture=picture, origin=Origin("pdf", document.source, matrix))


def _annotations(page: Any) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _strokes(annotation: Any, matrix: Floats) -> Iterator[Stroke]:
    opacity, (radius, width) = ctypes.c_float(1), (ctypes.c_float(), ctypes.c_float(1))
    raw.FPDFAnnot_GetNumberValue(annotation, b"CA", opacity)
    raw.FPDFAnnot_GetBorder(annotation, radius, radius, width)
    tool = Tool.HIGHLIGHTER if opacity.value < 0.6 else Tool.PEN
    for path in range(raw.FPDFAnnot_GetInkListCount(annotation)):
        count = raw.FPDFAnnot_GetInkListPath(annotation, path, None, 0)
        points = (raw.FS_POINTF * count)()
        raw.FPDFAnnot_GetInkListPath(annotation, path, points, count)
        rows = np.array([(point.x, point.y, 1) for point in points]).reshape(-1, 3)
        yield Stroke(rows @ matrix, tool, width.value)


def _typed(page: Any, matrix: Floats) -> Iterator[TypedText]:
    """The visible text, line by line. Invisible text is some earlier reading of the picture."""
    text = page.get_textpage()
    TYPED.check(count := text.count_chars())
    characters: list[str] = []
    corners: list[tuple[float, float, float]] = []
    for index in range(count + 1):
        character = chr(raw.FPDFText_GetUnicode(text, index)) if index < count else "\n"
        if character in "\r\n\x02\ufffe":  # the last two mark a hyphen at the end of a line
            if corners:
                line = "".join(characters) + "-" * (character not in "\r\n")
                line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                yield TypedText(line.strip(), Box.around(np.array(corners) @ matrix))
            characters, corners = [], []
        elif character.isspace():
            characters.append(" ")
        elif (character.isprintable() or "\ud800" <= character <= "\udfff") and _is_visible(
            raw.FPDFText_GetTextObject(text, index)
        ):
            left, bottom, right, top = text.get_charbox(index, loose=True)
            characters.append(character)
            corners += [(left, bottom, 1), (right, top, 1)]


def _is_visible(text: Any) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _render(document: _Document, index: int) -> Image.Image:
    """The page without the strokes and the typed text, which are read better as they are."""
    with document.page(index) as page, _without_ink(page):
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        # A long strip of a page keeps enough width.
        scale = min(
            _LONGEST_SIDE / np.sqrt(1.4 * np.prod(page.get_size())), 20_000 / max(page.get_size())
        )
        picture: Image.Image = page.render(scale).to_pil().convert("RGB")
        return picture


@contextmanager
def _without_ink(page: Any) -> Iterator[None]:
    """Annotations outlast the page's use, and another page may share them."""
    with ExitStack() as stack:
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            stack.callback(raw.FPDFPage_CloseAnnot, annotation)
            if raw.FPDFAnnot_GetInkListCount(annotation):
                flags = raw.FPDFAnnot_GetFlags(annotation)
                stack.callback(raw.FPDFAnnot_SetFlags, annotation, flags)
                raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        yield
