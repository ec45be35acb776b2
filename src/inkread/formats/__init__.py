"""From files to sheets. A format is told by its content, whatever the file is called.

Each format's module is imported when a file needs it, so that none slows the start of the others.
"""

from __future__ import annotations

import gzip
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from inkread.errors import InkreadError
from inkread.formats.source import Source, member, unpacked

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


def read_sheets(source: Source) -> Iterator[Sheet]:
    """The pages of a file, in order."""
    with source.blamed():
        module, content = _identify(source)
    reader = import_module(f"{__name__}.{module}")
    with source.blamed(reader.KIND):
        sheets: Iterable[Sheet] = reader.read(content)
        yield from sheets


def _identify(source: Source, *, nested: bool = False) -> tuple[str, Any]:
    """The module that reads the file, and the file in the form that the module takes."""
    with source.open() as file:
        head = file.read(1024)
    if not head:
        raise InkreadError("the file is empty")
    if head.startswith(b"\x1f\x8b") and not nested:
        with source.open() as file, gzip.open(file) as stream:
            return _identify(Source(source.name, unpacked(stream)), nested=True)
    if head.startswith(b"PK\3\4") and not nested:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            if any(name.endswith(".content") for name in archive.namelist()):
                return "remarkable_bundle", source
            if "content.xml" in archive.namelist():
                return _identify(Source(source.name, member(archive, "content.xml")), nested=True)
    for signature, module in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return module, source
    opening = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if opening == b"<":
        return _identify_xml(source)
    if opening in (b"{", b"["):
        return _identify_json(source)
    raise InkreadError("not a format that inkread reads (`inkread read --help` lists them)")


def _identify_xml(source: Source) -> tuple[str, Any]:
    with source.blamed("XML"):
        root = ElementTree.fromstring(source.read())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag in ("xournal", "MrWriter"):
        return "xournal", root
    if root.tag == "svg":
        return "svg", (root, source)
    if next(root.iter("ink"), None) is not None:
        return "inkml", root
    raise InkreadError(f"XML with a <{root.tag}> root is not InkML, Xournal or SVG")


def _identify_json(source: Source) -> tuple[str, Any]:
    with source.blamed("JSON"):
        data = json.loads(source.read())
    if isinstance(data, dict):
        if str(data.get("type")).startswith("excalidraw"):
            return "excalidraw", data
        if data.keys() & {"tldraw", "tldrawFileFormatVersion", "store"}:
            return "tldraw", data
        if isinstance(data.get("data"), dict) and "version" in data:
            return "rnote", data
    return "json_strokes", data
