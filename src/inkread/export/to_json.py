"""The whole result tree as JSON, in the form that `schema` gives."""

import json
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from inkread.document import Document, Line, Page
from inkread.export import schema

Trees = dict[int, Any]
"""Those of the lines so far, by identity: a line is in a block and in a paragraph."""
Convert = Callable[[Any, Trees], Any]

_dump = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


def write(pages: Iterable[Page], title: str) -> bytes:
    """The same as `document_tree` with the file's name, but holding one page's tree at a time."""
    parts = [(page.text, _dump(_converter(schema.Page)(page, {}))) for page in pages]
    text = "\n\n".join(text for text, _ in parts if text)
    trees = ",".join(tree for _, tree in parts)
    return f'{{"file":{_dump(title)},"text":{_dump(text)},"pages":[{trees}]}}\n'.encode()


def document_tree(document: Document) -> dict[str, Any]:
    return _converter(schema.Document)(document, {})


def line_tree(line: Line) -> dict[str, Any]:
    return _converter(schema.Line)(line, {})


@cache
def _converter(form: Any) -> Convert:
    """What makes a value of that form from a part of the result."""
    if form == schema.Box:
        return lambda box, _: [float(f"{side:.9g}") for side in box]
    if form is float:
        return lambda number, _: round(number, 4)
    if is_typeddict(form):
        fields = [(name, _converter(kind)) for name, kind in get_type_hints(form).items()]

        def tree(node: Any, trees: Trees) -> Any:
            return {name: convert(getattr(node, name), trees) for name, convert in fields}

        def shared(node: Any, trees: Trees) -> Any:
            return trees.get(id(node)) or trees.setdefault(id(node), tree(node, trees))

        return shared if form is schema.Line else tree
    if inner := next(filter(is_typeddict, get_args(form)), None):
        convert = _converter(inner)
        if get_origin(form) is dict:
            return lambda nodes, trees: {key: convert(node, trees) for key, node in nodes.items()}
        if get_origin(form) is list:
            return lambda nodes, trees: [convert(node, trees) for node in nodes]
        return lambda node, trees: node and convert(node, trees)
    return lambda value, _: value
