"""From files to sheets. A format is told by its content, whatever the file is called.

Each format's module is imported when a file needs it, so that none slows the start of the others.
"""

from __future__ import annotations

import gzip
import re
import zipfile
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

from inkread.errors import InkreadError
from inkread.formats.parsing import json_value, xml_root
from inkread.formats.source import Source

if TYPE_CHECKING:
    from inkread.sheet import Sheet

SUFFIXES = {
    *(".inkml", ".ink", ".paper", ".xopp", ".xoj", ".moj", ".rm", ".rmdoc", ".rmn", ".zip"),
    *(".json", ".rnote", ".excalidraw", ".excalidrawlib", ".tldr", ".writing", ".drawing"),
    *(".dat", ".unp", ".unipen", ".note", ".mark", ".svg", ".svgz", ".pdf"),
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jfi", ".jif", ".pjpeg", ".pjp", ".mpo"),
    *(".png", ".apng", ".gif", ".bmp", ".dib", ".webp", ".tif", ".tiff", ".btf"),
    *(".heic", ".heics", ".heif", ".heifs", ".hif", ".avif", ".avifs"),
}
"""The files that are taken from a folder: every suffix of every format that is read."""

_SIGNATURES = (
    (rb"reMarkable", "remarkable"),
    (rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\0|MM\0[*+]|....ftyp|BM....\0\0|GIF8", "images"),
    (rb"(note|mark)?SN_FILE", "supernote"),
    (rb"[^<{\[]{0,1000}?%PDF-", "pdf"),
    (rb"\s*\.[A-Z_]{3,}\s", "unipen"),
)
_RESULT = re.compile(rb'\{"file":"(?:[^"\\]|\\.)*","text":"')
_NOT_INPUT = "this is a result that inkread wrote, which holds no ink: read the original file"


def read_sheets(source: Source) -> Iterator[Sheet]:
    """The pages of a file, in order."""
    with source.blamed():
        module, content = _identify(source)
    reader = import_module(f"{__name__}.{module}")
    with source.blamed(reader.KIND):
        sheets: Iterator[Sheet] = iter(reader.read(content))
        if (first := next(sheets, None)) is None:
            raise InkreadError("the file has no pages")
        yield first
        yield from sheets


def _identify(source: Source, *, nested: bool = False) -> tuple[str, Any]:
    """The module that reads the file, and the file in the form that the module takes."""
    with source.open() as file:
        head = file.read(1024)
    if not head:
        raise InkreadError("the file is empty")
    if head.startswith(b"\x1f\x8b") and not nested:
        with source.open() as file, gzip.open(file) as stream:
            return _identify(Source(source.name, source.unpacked(stream)), nested=True)
    if head.startswith(b"PK\3\4") and not nested:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            if any(name.endswith(".content") for name in archive.namelist()):
                return "remarkable_bundle", source
            if "content.xml" in archive.namelist():
                content = source.member(archive, "content.xml")
                return _identify(Source(source.name, content), nested=True)
    for signature, module in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return module, source
    opening = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if opening == b"<":
        return _identify_xml(source)
    if _RESULT.match(head):  # of which a file may hold several, one a line
        raise InkreadError(_NOT_INPUT)
    if opening in (b"{", b"["):
        return _identify_json(source)
    raise InkreadError("not a format that inkread reads (`inkread read --help` lists them)")


def _identify_xml(source: Source) -> tuple[str, Any]:
    with source.blamed("XML"):
        root = xml_root(source.read())
    if root.tag in ("xournal", "MrWriter"):
        return "xournal", root
    if root.tag == "svg":
        return "svg", (root, source)
    if next(root.iter("ink"), None) is not None:
        return "inkml", root
    raise InkreadError(f"XML with a <{root.tag}> root is not InkML, Xournal or SVG")


def _identify_json(source: Source) -> tuple[str, Any]:
    with source.blamed("JSON"):
        data = json_value(source.read())
    if _is_result(data):
        raise InkreadError(_NOT_INPUT)
    if isinstance(data, dict):
        if str(data.get("type")).startswith("excalidraw"):
            return "excalidraw", data
        if data.keys() & {"tldraw", "tldrawFileFormatVersion", "store"}:
            return "tldraw", data
        if isinstance(data.get("data"), dict) and "version" in data:
            return "rnote", data
    return "json_strokes", data


def _is_result(data: Any) -> bool:
    """A result's tree, or a part of it. Its "strokes" are only the numbers of strokes."""
    first = data.get("pages", data) if isinstance(data, dict) else data
    first = first[0] if isinstance(first, list) and first else first
    if not (isinstance(first, dict) and first.keys() >= {"text", "box", "strokes"}):
        return False
    return all(isinstance(stroke, int) for stroke in first["strokes"])
