"""The whole result tree as JSON."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from inkread.document import Alternative, Character, Document, Line, Page, Paragraph, Word

_dump = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


def write(pages: Iterable[Page], title: str) -> bytes:
    """The same as `document_tree` with the file's name, but holding one page's tree at a time."""
    parts = [(page.text, _dump(_page(page))) for page in pages]
    text = "\n\n".join(text for text, _ in parts if text)
    trees = ",".join(tree for _, tree in parts)
    return f'{{"file":{_dump(title)},"text":{_dump(text)},"pages":[{trees}]}}\n'.encode()


def document_tree(document: Document) -> dict[str, Any]:
    return {"text": document.text, "pages": [_page(page) for page in document.pages]}


def line_tree(line: Line) -> dict[str, Any]:
    return _judged(line) | {"typed": line.typed, "words": [_word(word) for word in line.words]}


def _page(page: Page) -> dict[str, Any]:
    paragraphs = [
        _node(p) | {"lines": [line_tree(line) for line in p.lines]} for p in page.paragraphs
    ]
    extras = {"extent": page.sheet.extent, "turn": round(page.turn, 1), "set_aside": page.set_aside}
    return _node(page) | extras | {"paragraphs": paragraphs}


def _word(word: Word) -> dict[str, Any]:
    return _judged(word) | {
        "opinions": {voice: _alternative(opinion) for voice, opinion in word.opinions.items()},
        "parts": word.parts,
        "characters": [_node(c) | {"parts": c.parts} for c in word.characters],
    }


def _node(node: Page | Paragraph | Line | Word | Character) -> dict[str, Any]:
    return {
        "text": node.text,
        "box": [float(f"{side:.9g}") for side in node.box],
        "strokes": node.strokes,
    }


def _judged(node: Line | Word) -> dict[str, Any]:
    alternatives = [_alternative(alternative) for alternative in node.alternatives]
    return _node(node) | {"confidence": round(node.confidence, 4), "alternatives": alternatives}


def _alternative(alternative: Alternative) -> dict[str, Any]:
    return {"text": alternative.text, "confidence": round(alternative.confidence, 4)}
