"""Searchable PDF: the ink or the original page, untouched, under invisible text."""

from __future__ import annotations

import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name
from PIL import ExifTags, Image

from inkread.document import Line, Page
from inkread.export.camera_data import bare_jpeg, remove_from_pdf
from inkread.export.markup import framed, traces
from inkread.export.pdf_font import ASCENT, WIDTH, InvisibleFont
from inkread.ink import Floats, rotation
from inkread.sheet import Sheet

_A4_WIDTH, _LONGEST_SIDE = 595, 14_400  # points
_COURIER_WIDTH = 0.6


def write(pages: Iterable[Page], title: str) -> bytes:
    pages = iter(pages)
    first = list(islice(pages, 1))
    origin = first[0].sheet.origin if first else None
    original = origin if origin and origin.kind == "pdf" else None
    with original.source.open() if original else io.BytesIO() as file:
        with original.source.blamed("PDF") if original else nullcontext():
            pdf = pikepdf.open(file) if original else pikepdf.new()
            remove_from_pdf(pdf)
        targets = list(pdf.pages)
        font = InvisibleFont(pdf)
        for number, page in enumerate(chain(first, pages)):
            if original:
                _overlay(pdf, targets[number], page, font)
            else:
                _add_page(pdf, page, font)
        font.finish()
        if not original:
            pdf.docinfo["/Title"] = title
        if not pdf.pages:
            pdf.add_blank_page()
        output = io.BytesIO()
        pdf.save(output, encryption=pdf.is_encrypted)
        return output.getvalue()


def _overlay(pdf: pikepdf.Pdf, target: pikepdf.Page, page: Page, font: InvisibleFont) -> None:
    assert page.sheet.origin
    assert page.sheet.origin.to_sheet is not None
    matrix = np.linalg.inv(np.column_stack([page.sheet.origin.to_sheet, (0, 0, 1)]))[:, :2]
    name = target.add_resource(font.font, Name.Font, font.name)
    text = [part for line in page.lines if not line.typed for part in _text(line, page.turn, font)]
    target.contents_add(pdf.make_stream(b"q\n"), prepend=True)
    content = f"\nQ q {_numbers(matrix)} cm BT 3 Tr {name} 1 Tf\n{''.join(text)}ET Q\n"
    target.contents_add(pdf.make_stream(content.encode()))


def _add_page(pdf: pikepdf.Pdf, page: Page, font: InvisibleFont) -> None:
    sheet = page.sheet
    box = sheet.extent if sheet.paper == sheet.extent else framed(sheet.extent)
    scale = min(_A4_WIDTH / box.width, _LONGEST_SIDE / box.height)
    target = pdf.add_blank_page(page_size=(max(box.width * scale, 3), max(box.height * scale, 3)))
    target.add_resource(font.font, Name.Font, Name.Hidden)
    # Sheet coordinates may be anything, and PDF's numbers have few digits.
    place = np.array([(scale, 0), (0, -scale), (-box.left * scale, box.bottom * scale)])

    content = []
    if sheet.picture and sheet.paper:
        target.add_resource(_picture(pdf, sheet), Name.XObject, Name.Picture)
        corner = np.array([sheet.paper.left, sheet.paper.bottom, 1]) @ place
        size = np.diag([sheet.paper.width, sheet.paper.height]) * scale
        content.append(f"q {_numbers(np.vstack([size, corner]))} cm /Picture Do Q\n")
    target.add_resource(Dictionary(CA=0.35), Name.ExtGState, Name.Highlight)
    for trace in traces(sheet):
        first, *rest = (trace.points @ place[:2] + place[2]).tolist()
        path = f"{first[0]:.2f} {first[1]:.2f} m " + " ".join(f"{x:.2f} {y:.2f} l" for x, y in rest)
        style = f"{_numbers(np.divide(trace.colour, 255))} RG {trace.width * scale:.3f} w 1 J 1 j"
        content.append(f"q {'/Highlight gs ' * (trace.opacity < 1)}{style} {path} S Q\n")
    courier = Dictionary(
        Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Courier, Encoding=Name.WinAnsiEncoding
    )
    target.add_resource(courier, Name.Font, Name.Typed)
    text = [
        (line.typed and _typed(line, place)) or "".join(_text(line, page.turn, font, place))
        for line in page.lines
    ]
    target.contents_add(
        pdf.make_stream("".join([*content, "BT 3 Tr /Hidden 1 Tf\n", *text, "ET\n"]).encode())
    )


def _typed(line: Line, place: Floats) -> str | None:
    """A typed line in a font that every PDF reader has, if that font can show it."""
    try:
        codes = line.text.encode("cp1252").hex()
    except UnicodeEncodeError:
        return None
    box, scale = line.box, place[0, 0]
    size = np.diag([box.width / len(line.text) / _COURIER_WIDTH, box.height]) * scale
    corner = np.array([box.left, box.top + ASCENT * box.height, 1]) @ place
    matrix = _numbers(np.vstack([size, corner]))
    return f"0 Tr /Typed 1 Tf {matrix} Tm <{codes}> Tj 3 Tr /Hidden 1 Tf\n"


def _picture(pdf: pikepdf.Pdf, sheet: Sheet) -> pikepdf.Stream:
    """An upright JPEG's pixels go in as they are. Other pictures go in without loss."""
    assert sheet.picture
    if sheet.origin and sheet.origin.kind == "jpeg":
        data = sheet.origin.source.read()
        picture: Image.Image = Image.open(io.BytesIO(data))
        if (
            picture.mode in ("L", "RGB")
            and picture.getexif().get(ExifTags.Base.Orientation, 1) == 1
        ):
            return _image(pdf, picture, bare_jpeg(data), Name.DCTDecode)
    picture = (
        sheet.origin.full_picture()
        if sheet.origin and sheet.origin.full_picture
        else sheet.picture()
    )
    return _image(pdf, picture, zlib.compress(picture.tobytes(), 3), Name.FlateDecode)


def _image(pdf: pikepdf.Pdf, picture: Image.Image, data: bytes, coding: Name) -> pikepdf.Stream:
    colours = Name.DeviceGray if picture.mode == "L" else Name.DeviceRGB
    size = {"Width": picture.width, "Height": picture.height, "BitsPerComponent": 8}
    return pdf.make_stream(data, Subtype=Name.Image, ColorSpace=colours, Filter=coding, **size)


def _text(
    line: Line, turn: float, font: InvisibleFont, place: Floats | None = None
) -> Iterator[str]:
    """Each word is stretched to its ink. A line has one baseline, or PDF readers would break it."""
    nearly_square = abs((turn + 45) % 90 - 45) <= 4
    degrees = 0 if line.typed else round(turn / 90) * 90 if nearly_square else turn
    axes = rotation(np.radians(degrees))
    spans = []
    for word in line.words:
        boxes = np.array([character.box for character in word.characters])
        corners = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2) @ axes.T
        spans.append((*corners.min(axis=0), *corners.max(axis=0)))
    top, bottom = min(span[1] for span in spans), max(span[3] for span in spans)
    height = bottom - top or 1.0
    for at, (word, (left, _, right, _)) in enumerate(zip(line.words, spans, strict=True)):
        runs = [(word.text, left, max(right - left, height / 20))]
        if at + 1 < len(spans):
            runs.append((" ", right, max(spans[at + 1][0] - right, height / 20)))
        for text, start, width in runs:
            matrix = (
                np.array(
                    [(width / len(text) / WIDTH, 0), (0, -height), (start, top + ASCENT * height)]
                )
                @ axes
            )
            if place is not None:
                matrix = matrix @ place[:2] + np.array([(0,), (0,), (1,)]) * place[2]
            yield f"{_numbers(matrix)} Tm <{font.codes(text)}> Tj\n"


def _numbers(values: Floats) -> str:
    return " ".join(f"{value:.4f}" for value in np.ravel(values))
