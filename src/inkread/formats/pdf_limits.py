"""Measure what a PDF's pages draw before PDFium, which has no limits, is given them."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Object, PdfError, Stream

from inkread.formats.limits import MB, PAGES, STROKES, TYPED, Limit, Tally, expansion
from inkread.formats.pdf_streams import STREAM, listed, opened, unpacked
from inkread.formats.source import Source
from inkread.ink import check_points

DRAWING = Limit(32 * MB, "MB of drawing on a PDF page, with each use of a form counted", MB)
PICTURES = Limit(512 * MB, "MB of pictures on a PDF page, once unpacked", MB)
NESTING = Limit(64, "levels of nesting in a PDF")

_PAGE_TREE = Limit(4 * PAGES.most, "entries in a PDF's tree of pages")
# Each page of a planner draws the same dotted paper, so pages may expand further than streams.
_REDRAWN, _FREE_DRAWING = 1000, 1024 * MB
# What costs as much time or memory as a byte of drawing does.
_USE_BYTES, _COORDINATE_BYTES, _PIXEL_BYTES = 128, 4, 1 / 256
_CHARACTER_BYTES = 4  # the most that one takes in a string, with an escape counted as two

_NAME = re.compile(rb"/[^\s\0/<>\[\](){}%]+")
_STRING = re.compile(rb"\([^)]*|<[0-9A-Fa-f\s]+")
_INLINE_PICTURE = re.compile(rb"BI(?<![^\s]BI)\s*+/.{0,1000}?\sID\s", re.DOTALL)
_INLINE_END = re.compile(rb"\sEI\s|\Z")


class _Content(NamedTuple):
    size: int
    strings: int
    names: Counter[bytes]


class _Cost(NamedTuple):
    drawing: int = 0
    strings: int = 0
    pictures: frozenset[tuple[tuple[int, int], int]] = frozenset()
    """Each one's object number and size, since one that is drawn twice is unpacked once."""


def check(source: Source) -> None:
    with source.open() as file, opened(file) as pdf:
        pages = []
        for page in _pages(pdf.Root.get("/Pages"), None, Tally(_PAGE_TREE), 1):
            pages.append(page)
            PAGES.check(len(pages))
        scales = _Scales(source.size())
        for page in pages:
            scales.weigh(*page)


def _pages(node: Any, resources: Any, nodes: Tally, depth: int) -> Iterator[tuple[Any, Any]]:
    """Each page with its resources. A branch may be listed any number of times."""
    nodes.add(1)
    NESTING.check(depth)
    if isinstance(node, Dictionary):
        resources = node.get("/Resources", resources)
        if not isinstance(kids := node.get("/Kids"), Array):
            yield node, resources
            return
        PAGES.check(len(kids))
        for kid in kids:
            yield from _pages(kid, resources, nodes, depth + 1)


class _Scales:
    def __init__(self, size: int) -> None:
        most = max(_REDRAWN * size, _FREE_DRAWING)
        self._drawn = Tally(Limit(most, "MB of drawing in a PDF of this size", MB))
        self._unpacked, self._strings = Tally(expansion(size)), Tally(expansion(size))
        self._contents: dict[tuple[int, int], _Content] = {}
        self._annotated: dict[tuple[int, int], _Cost] = {}
        self._seen: set[tuple[int, int]] = set()
        # These are a page's own, since a form that has no resources borrows the page's.
        self._forms: dict[tuple[int, int], _Cost] = {}
        self._resources: Any = None

    def weigh(self, page: Any, resources: Any) -> None:
        self._forms, self._resources = {}, resources
        parts = [(self._cost(stream, resources, 1), 1) for stream in listed(page.get("/Contents"))]
        if isinstance(annotations := page.get("/Annots"), Array):
            owner = annotations if annotations.is_indirect else page
            if not owner.is_indirect or owner.objgen not in self._annotated:
                self._annotated[owner.objgen] = self._annotations(annotations)
            parts.append((self._annotated[owner.objgen], 1))
        cost = _sum(parts)
        PICTURES.check(sum(size for _, size in cost.pictures))
        TYPED.check(cost.strings // _CHARACTER_BYTES)
        self._strings.add(cost.strings)
        self._drawn.add(cost.drawing)

    def _annotations(self, annotations: Any) -> _Cost:
        STROKES.check(len(annotations))
        DRAWING.check(ink := _ink(list(annotations)))
        forms = [self._used(form, self._resources, 1) for form in _appearances(annotations)]
        return _sum([(cost, 1) for cost in (_Cost(ink), *forms)])

    def _cost(self, stream: Any, resources: Any, depth: int) -> _Cost:
        """Of a content stream, with all that it names in its resources."""
        NESTING.check(depth)
        if not isinstance(stream, Stream):
            return _Cost()
        if stream.objgen not in self._contents:
            self._contents[stream.objgen] = _content(self._unpack(stream))
        content = self._contents[stream.objgen]
        parts = [(_Cost(content.size + _USE_BYTES, content.strings), 1)]
        for kind in ("/XObject", "/Pattern", "/ExtGState", "/Font", "/ColorSpace", "/Shading"):
            named = _entry(resources, kind) or _entry(self._resources, kind)
            for name, count in content.names.items() if isinstance(named, Dictionary) else ():
                thing = _resource(named, name)
                form = _entry(_entry(thing, "/SMask"), "/G") if kind == "/ExtGState" else thing
                if kind in ("/XObject", "/Pattern", "/ExtGState") and isinstance(form, Stream):
                    if form.objgen != stream.objgen:
                        parts.append((self._used(form, resources, depth + 1), count))
                elif isinstance(glyphs := _entry(thing, "/CharProcs"), Dictionary):
                    if self._is_new(thing):  # a font whose glyphs are drawings, each made once
                        own = thing.get("/Resources", resources)
                        parts += [(self._cost(g, own, depth + 1), 1) for _, g in glyphs.items()]
                else:
                    self._unpack_within(thing)
        return _sum(parts)

    def _used(self, form: Any, resources: Any, depth: int) -> _Cost:
        if form.objgen not in self._forms:
            self._forms[form.objgen] = (
                self._picture(form)
                if form.get("/Subtype") == "/Image"
                else self._cost(form, form.get("/Resources", resources), depth)
            )
        return self._forms[form.objgen]

    def _picture(self, picture: Any) -> _Cost:
        """PDFium undoes the last filter row by row, and any others all at once."""
        sizes = {}
        for part in (picture, picture.get("/SMask"), picture.get("/Mask")):
            if isinstance(part, Stream):
                sizes[part.objgen] = _picture_bytes(part)
                self._unpack_within(part.get("/ColorSpace"))
                self._unpack_within(part.get("/DecodeParms"))
                if len(listed(part.get("/Filter"))) > 1 and self._is_new(part):
                    self._unpack(part, -1)
        PICTURES.check(size := sum(sizes.values()))
        return _Cost(_USE_BYTES + int(size * _PIXEL_BYTES), 0, frozenset(sizes.items()))

    def _unpack_within(self, thing: Any) -> None:
        """The streams of a font, a colour space or the like, which are loaded once."""
        waiting = [thing]
        while waiting:
            thing = waiting.pop()
            if isinstance(thing, Array | Dictionary | Stream) and self._is_new(thing):
                if isinstance(thing, Stream) and thing.get("/Subtype") != "/Image":
                    self._unpack(thing)
                waiting.extend(thing if isinstance(thing, Array) else dict(thing.items()).values())

    def _is_new(self, thing: Any) -> bool:
        new = not thing.is_indirect or thing.objgen not in self._seen
        self._seen.add(thing.objgen)
        return new

    def _unpack(self, stream: Any, filters: int | None = None) -> bytes:
        data = unpacked(stream, filters)
        self._unpacked.add(len(data))
        return data


def _sum(parts: list[tuple[_Cost, int]]) -> _Cost:
    """Of costs, each of which is paid so many times."""
    DRAWING.check(drawing := sum(cost.drawing * count for cost, count in parts))
    strings = sum(cost.strings * count for cost, count in parts)
    return _Cost(drawing, strings, frozenset().union(*(cost.pictures for cost, _ in parts)))


def _content(data: bytes) -> _Content:
    DRAWING.check(len(data))
    operators, at, pixels = [], 0, Tally(STREAM)
    while picture := _INLINE_PICTURE.search(data, at):
        operators.append(data[at : picture.end()])
        end = _INLINE_END.search(data, picture.end())
        assert end
        at = end.start()
        with suppress(zlib.error):  # it is packed in some other way, or not at all
            packed = data[picture.end() : at]
            pixels.add(len(zlib.decompressobj().decompress(packed, STREAM.most + 1)))
    text = b" ".join([*operators, data[at:]])
    strings = max(len(text) - len(_STRING.sub(b"", text)) - 2 * text.count(b"\\"), 0)
    return _Content(len(data), strings, Counter(match[0] for match in _NAME.finditer(text)))


def _entry(dictionary: Any, key: str) -> Any:
    return dictionary.get(key) if isinstance(dictionary, Dictionary) else None


def _resource(named: Dictionary, name: bytes) -> Any:
    """Names may hold escapes and any bytes. What only looks like one may be part of a string."""
    if name.isascii() and b"#" not in name:
        return named.get(name.decode())
    try:
        key: Any = Object.parse(name)
    except PdfError:
        return None
    return named.get(key)


def _picture_bytes(picture: Any) -> int:
    width, height = (max(int(picture.get(side, 0)), 0) for side in ("/Width", "/Height"))
    if picture.get("/ImageMask") or picture.get("/BitsPerComponent") == 1:
        return width * height // 8
    return width * height * (1 if picture.get("/ColorSpace") == "/DeviceGray" else 3)


def _ink(annotations: list[Any]) -> int:
    """What a page's annotations and their strokes cost, in bytes of drawing."""
    strokes, coordinates = Tally(STROKES), 0
    for annotation in annotations:
        paths = listed(_entry(annotation, "/InkList"))
        strokes.add(len(paths))
        coordinates += sum(len(path) for path in paths if isinstance(path, Array))
        check_points(coordinates // 2)
    return _USE_BYTES * len(annotations) + _COORDINATE_BYTES * coordinates


def _appearances(annotations: list[Any]) -> Iterator[Any]:
    for annotation in annotations:
        normal = _entry(_entry(annotation, "/AP"), "/N")
        states = normal.as_dict().values() if isinstance(normal, Dictionary) else [normal]
        yield from (state for state in states if isinstance(state, Stream))
