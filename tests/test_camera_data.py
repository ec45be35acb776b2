"""No export tells where, when or with what a photo was taken."""

import base64
import io
import re
import zlib

import pikepdf
import pillow_heif
import pytest
from PIL import ExifTags, Image

from inkread import Document, Page
from inkread.export import SUFFIXES, export
from inkread.formats import read_sheets
from inkread.formats.source import Source

SECRET = b"Lumicam 9 at home"
XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<r:Description r:about="" xmlns:exif="http://ns.adobe.com/exif/1.0/"'
    b' xmlns:pdf="http://ns.adobe.com/pdf/1.3/" exif:GPSLatitude="%s">'
    b"<exif:GPSLongitude>%s</exif:GPSLongitude><pdf:Keywords>garden</pdf:Keywords>"
    b"</r:Description></r:RDF></x:xmpmeta>" % (SECRET, SECRET)
)
PICTURE = Image.effect_mandelbrot((96, 64), (-2, -1, 1, 1), 50).convert("RGB")


def photo(kind="JPEG", orientation=1, picture=PICTURE, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Orientation] = SECRET.decode(), orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET.decode()
    tags = {"exif": exif.tobytes(), "xmp": XMP}
    if kind == "HEIF":
        pillow_heif.from_pillow(picture).save(file := io.BytesIO(), **tags)
    else:
        tags |= {"comment": SECRET, "icc_profile": SECRET}
        picture.save(file := io.BytesIO(), kind, **tags, **options)
    return file.getvalue()


def segment(code, body):
    return bytes([0xFF, code]) + (len(body) + 2).to_bytes(2) + body


def between_scans():
    before, scan, after = photo(progressive=True).rpartition(b"\xff\xda")
    return before + segment(0xFE, SECRET) + scan + after


def with_previews():
    previews = segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\6\1" + SECRET + b" ")
    return b"\xff\xd8" + previews + segment(0xE0, b"JFXX\0\x10" + photo()) + photo()[2:]


def jpx():
    PICTURE.save(file := io.BytesIO(), "JPEG2000")
    at = file.getvalue().index(b"jp2c") - 4
    box = (len(XMP) + 24).to_bytes(4) + b"uuid" + bytes(16) + XMP
    return file.getvalue()[:at] + box + file.getvalue()[at:]


def in_pdf(data, *filters):
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page(page_size=PICTURE.size)
        picture = pdf.make_stream(
            data,
            Subtype=pikepdf.Name.Image,
            Filter=[pikepdf.Name(name) for name in filters],
            ColorSpace=pikepdf.Name.DeviceRGB,
            Width=96,
            Height=64,
            BitsPerComponent=8,
        )
        for owner in (picture, page.obj, pdf.Root):
            owner.Metadata = pdf.make_stream(XMP)
        page.Resources = {"/XObject": {"/P": picture}}
        page.Contents = pdf.make_stream(b"96 0 0 64 0 0 cm /P Do")
        pdf.save(file := io.BytesIO(), compress_streams=False, fix_metadata_version=False)
    return file.getvalue()


JPEGS = {
    "plain": photo,
    "grey": lambda: photo(picture=PICTURE.convert("L")),
    "coded as RGB": lambda: photo(picture=Image.new("RGB", (96, 64), "red"), keep_rgb=True),
    "with restarts": lambda: photo(restart_marker_blocks=1),
    "between scans": between_scans,
    "with previews": with_previews,
    "with a second picture": lambda: photo("MPO", save_all=True, append_images=[PICTURE]),
    "with a film after it": lambda: photo() + b"\0\0\0\x18ftypmp42" + SECRET,
}
PDFS = {
    "pdf": lambda: in_pdf(photo(), "/DCTDecode"),
    "packed pdf": lambda: in_pdf(zlib.compress(photo(), 0), "/FlateDecode", "/DCTDecode"),
    "jpx pdf": lambda: in_pdf(jpx(), "/JPXDecode"),
}
OTHERS = {
    "turned": lambda: photo(orientation=6),
    "cmyk": lambda: photo(picture=PICTURE.convert("CMYK")),
    **{kind: lambda kind=kind: photo(kind) for kind in ("PNG", "WEBP", "TIFF", "GIF", "HEIF")},
}
FILES = JPEGS | PDFS | OTHERS


def unread(data):
    return Document(tuple(Page((), sheet) for sheet in read_sheets(Source("photo", data))))


def everything_in(data):
    if data.startswith(b"%PDF"):
        with pikepdf.open(io.BytesIO(data)) as pdf:
            pdf.save(file := io.BytesIO(), qdf=True, fix_metadata_version=False)
        return data + file.getvalue()
    return data + b"".join(map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", data)))


@pytest.mark.parametrize("kind", FILES)
def test_no_export_holds_camera_data(kind):
    data = FILES[kind]()
    assert SECRET in data
    for name in sorted(SUFFIXES.keys() - {"inkml"}):
        assert SECRET not in everything_in(export(unread(data), name)), name


@pytest.mark.parametrize("kind", JPEGS)
def test_a_jpeg_keeps_its_pixels_and_is_not_coded_anew(kind):
    data = JPEGS[kind]()
    with pikepdf.open(io.BytesIO(export(unread(data), "pdf"))) as pdf:
        embedded = pdf.pages[0].Resources.XObject.Picture.read_raw_bytes()
    assert Image.open(io.BytesIO(embedded)).tobytes() == Image.open(io.BytesIO(data)).tobytes()


@pytest.mark.parametrize("kind", PDFS)
def test_a_pdf_keeps_its_looks_and_what_it_says_of_itself(kind):
    data = PDFS[kind]()
    exported = export(unread(data), "pdf")
    before, after = (unread(each).pages[0].sheet.picture() for each in (data, exported))
    assert before == after
    assert len(before.getcolors(2**24)) > 20
    with pikepdf.open(io.BytesIO(exported)) as pdf:
        assert pdf.open_metadata()["pdf:Keywords"] == "garden"
