"""Keep a picture's pixels, and drop what tells where, when and with what it was taken."""

from __future__ import annotations

import re

import pikepdf
from pikepdf import Name

from inkread.formats.pdf_streams import bounded, listed, unpacked

# In a JPEG's coded pixels, 0xFF is followed only by a zero or by a restart marker's code.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_END, _SCAN, _JFIF, _ADOBE = 0xD9, 0xDA, 0xE0, 0xEE
_COLOUR_HEADERS = {_JFIF: b"JFIF\0", _ADOBE: b"Adobe"}
_JPX_NOTES = (b"uuid", b"uinf", b"xml ", b"Exif")
_CAMERA_XMP = re.compile(
    rb"ns\.adobe\.com/(exif|tiff|photoshop|camera-raw)|cipa\.jp/exif|iptc\.org"
    rb"|ns\.(google|apple|microsoft)\.com|dji\.com"
)


def bare_jpeg(data: bytes) -> bytes:
    """Without EXIF, XMP, comments, profiles, previews, or the pictures and films after its end."""
    kept, at = [data[:2]], 2
    while (marker := _MARKER.search(data, at)) and (code := marker[0][1]) != _END:
        start = marker.start()
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if code == _SCAN:
            following = _MARKER.search(data, at)
            at = following.start() if following else len(data)
        if code < _JFIF:
            kept.append(data[start:at])
        elif code in _COLOUR_HEADERS and data.startswith(_COLOUR_HEADERS[code], start + 4):
            # These say how colours are coded. JFIF's ends with the size of its preview.
            body = data[start + 4 : at][:12] + (b"\0\0" if code == _JFIF else b"")
            kept.append(marker[0] + (len(body) + 2).to_bytes(2) + body)
    return b"".join([*kept, bytes([0xFF, _END])])


def _bare_jpx(data: bytes) -> bytes:
    """JPEG 2000 is a row of boxes, each with its length and type, or else only coded pixels."""
    kept, at = [], 0
    while data[4:8] == b"jP  " and (length := int.from_bytes(data[at : at + 4])):
        length = max(int.from_bytes(data[at + 8 : at + 16]) if length == 1 else length, 8)
        if data[at + 4 : at + 8] not in _JPX_NOTES:
            kept.append(data[at : at + length])
        at += length
    return b"".join([*kept, data[at:]])


_BARE = {"/DCTDecode": bare_jpeg, "/DCT": bare_jpeg, "/JPXDecode": _bare_jpx}


def remove_from_pdf(pdf: pikepdf.Pdf) -> None:
    """Programs that turn photos into a PDF embed them whole, or copy their data to the PDF's."""
    with bounded():
        for thing in pdf.objects:
            if not isinstance(thing, pikepdf.Stream | pikepdf.Dictionary):
                continue
            is_picture = isinstance(thing, pikepdf.Stream) and thing.get("/Subtype") == Name.Image
            if is_picture:
                _strip_picture(thing)
            xmp = thing.get("/Metadata")
            if isinstance(xmp, pikepdf.Stream) and (
                is_picture or _CAMERA_XMP.search(unpacked(xmp))
            ):
                if thing.objgen == pdf.Root.objgen:
                    _strip_document(pdf)
                else:
                    del thing["/Metadata"]


def _strip_picture(picture: pikepdf.Object) -> None:
    filters = listed(picture.get("/Filter"))
    if filters and (bare := _BARE.get(str(filters[-1]))):
        data = unpacked(picture, -1)
        if data and (stripped := bare(data)) != data:
            parameters = listed(picture.get("/DecodeParms"))[len(filters) - 1 :]
            picture.write(stripped, filter=filters[-1], decode_parms=next(iter(parameters), None))


def _strip_document(pdf: pikepdf.Pdf) -> None:
    """The title, the author, the dates and any claim to be PDF/A stay."""
    with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
        for key in [key for key in metadata if _CAMERA_XMP.search(key.encode())]:
            del metadata[key]
