"""Documents to and from the pad, which shows a file, lets the user correct it, and exports it."""

from __future__ import annotations

import base64
import io
import json
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from inkread.batch.jobs import Settings
from inkread.document import Alternative, Block, Document, Line, Page, StrokePart, Word
from inkread.errors import InkreadError
from inkread.export import export
from inkread.export.markup import picture_url
from inkread.export.to_json import document_tree
from inkread.formats import read_sheets
from inkread.formats.source import Source
from inkread.ink import Box, Ink
from inkread.pipeline.assembly import spread_out
from inkread.server import schemas
from inkread.sheet import Sheet, Tool
from inkread.structure.blocks import running_text
from inkread.structure.entries import Entry, usual_height

_MOST_PAGES_SHOWN = 100


def view(source: Source, settings: Settings) -> bytes:
    """The result tree, with each page's ink or picture, and each word's, to learn from."""
    pages = []
    for page in settings.load().read_pages(source, **settings.hints):
        pages.append(page)
        if len(pages) > _MOST_PAGES_SHOWN:
            raise InkreadError(f"{source.name}: over {_MOST_PAGES_SHOWN} pages; use `inkread read`")
    tree = document_tree(Document(tuple(pages)))
    for page, shown in zip(pages, tree["pages"], strict=True):
        sheet = page.sheet
        ink: list[Any] = [[] for _ in range(sheet.numbers.max(initial=-1) + 1)]
        for at, (number, stroke) in enumerate(zip(sheet.numbers, sheet.ink, strict=True)):
            if not sheet.styles or sheet.styles[at].tool in (Tool.PEN, Tool.SHAPE):
                ink[number] = stroke.tolist()
        shown |= {
            "ink": ink,
            "paper": sheet.paper,
            "picture": sheet.picture and picture_url(sheet).partition(",")[2],
        }
        del shown["blocks"]  # their lines are those of the paragraphs
        words = (
            word
            for paragraph in shown["paragraphs"]
            for line in paragraph["lines"]
            for word in line["words"]
        )
        for word, shown_word in zip(page.words, words, strict=True):
            shown_word["sample"] = _sample(word)
    return json.dumps(tree).encode()


def _sample(word: Word) -> dict[str, Any] | None:
    if not word.writing:
        return None
    if isinstance(writing := word.writing(), Ink):
        return {"strokes": [stroke.round(3).tolist() for stroke in writing]}
    Image.fromarray(writing).save(file := io.BytesIO(), "PNG")
    return {"image": base64.b64encode(file.getvalue()).decode()}


def sheet_of_picture(data: bytes) -> Sheet:
    sheet = next(read_sheets(Source("the picture", data)), Sheet())
    if not sheet.picture:
        raise InkreadError("the picture is not an image")
    return sheet


def exported(request: schemas.Export) -> bytes:
    return export(Document(tuple(map(_page, request.pages))), request.format, request.title)


def _page(page: schemas.ShownPage) -> Page:
    sheet = Sheet.of_points(page.ink)
    if page.picture:
        shown = sheet_of_picture(page.picture)
        paper = Box(*page.paper) if page.paper else shown.paper
        if not paper or min(paper.width, paper.height) <= 0:
            raise InkreadError("the paper has no area")
        sheet = replace(
            sheet,
            picture=shown.picture,
            paper=paper,
            origin=shown.origin if shown.origin and shown.origin.kind != "pdf" else None,
        )
    blocks: list[Block] = []
    for paragraph in page.paragraphs:
        lines = [tuple(w for word in line.words for w in _words(word)) for line in paragraph.lines]
        entries = [Entry.of(Line(words), np.radians(page.turn)) for words in lines if words]
        levels = dict.fromkeys(entries, 1) if paragraph.kind == "heading" else {}
        blocks += running_text(entries, levels, usual_height(entries))
    return Page(tuple(blocks), sheet, page.turn)


def _words(word: schemas.ShownWord) -> list[Word]:
    """A correction may have put spaces into a word."""
    words = spread_out(word.text, Box.around(np.reshape(word.box, (2, 2))))
    if not words:
        return []
    first, *rest = words[0].characters
    characters = (first._replace(parts=tuple(StrokePart(*part) for part in word.parts)), *rest)
    others = tuple(
        Alternative("".join(filter(str.isprintable, a.text)), a.confidence)
        for a in word.alternatives
    )
    return [
        replace(words[0], characters=characters, confidence=word.confidence, alternatives=others),
        *words[1:],
    ]
