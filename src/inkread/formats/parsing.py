"""XML, JSON and lists of numbers, measured before they are parsed."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from inkread.errors import InkreadError
from inkread.formats.limits import ELEMENTS, MB, Limit, expansion

JSON_VALUES = Limit(20_000_000, "values in a JSON file")
JSON_LISTS = Limit(6_000_000, "lists in a JSON file")
XML_ATTRIBUTES = Limit(5_000_000, "attributes in an XML file")
XML_DEPTH = Limit(256, "elements inside one another")

_MARKUP = re.compile(r"<|&(?!#|(?:amp|lt|gt|quot|apos);)")


def json_value(data: bytes) -> Any:
    JSON_VALUES.check(sum(map(data.count, b",[{")))
    JSON_LISTS.check(data.count(b"["))
    return json.loads(data)


def xml_root(data: bytes) -> ElementTree.Element:
    """The tree, with tags that have lost their namespaces."""
    elements = data.count(b"<") - data.count(b"</")
    ELEMENTS.check(elements)
    XML_ATTRIBUTES.check(data.count(b"="))
    _check_declarations(data, elements)
    root = ElementTree.fromstring(data)
    level, depth = [root], 1
    while level:
        XML_DEPTH.check(depth)
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level, depth = [child for element in level for child in element], depth + 1
    return root


def _check_declarations(data: bytes, elements: int) -> None:
    """Entities, default attributes and namespaces are written once, and copied at each use."""
    allowed, references, defaults = expansion(len(data)), data.count(b"&"), 0

    def entity(name: str, parameter: bool, value: str | None, *_: object) -> None:
        # Drawing programs declare entities, but only for plain text.
        if _MARKUP.search(value or ""):
            raise InkreadError("over the limit on expansion: an XML entity may hold only text")
        allowed.check(len(value or "") * references)

    def attribute(element: str, name: str, kind: str, default: str | None, required: int) -> None:
        nonlocal defaults
        defaults += len(name) + len(default or "")
        allowed.check(defaults * elements)

    parser = expat.ParserCreate(namespace_separator="}")
    parser.EntityDeclHandler, parser.AttlistDeclHandler = entity, attribute
    parser.StartNamespaceDeclHandler = lambda _, uri: allowed.check(len(uri or "") * elements)
    parser.Parse(data, True)


def check_coordinates(texts: Sequence[str], number: re.Pattern[str]) -> None:
    """Refuse the texts of a page's strokes if they have the numbers for too many points."""
    from inkread.ink import MAX_POINTS, check_points

    if sum(map(len, texts)) < 4 * MAX_POINTS:
        return
    numbers = 0
    for text in texts:
        for start in range(0, len(text), MB):
            numbers += len(number.findall(text, start, start + MB))
            check_points(numbers // 2)
