"""Read a sheet: find its lines, read them in order, and build its blocks from what is legible."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inkread.document import Page, Word
from inkread.ink import Indices, rotation
from inkread.layout.segmenter import Role
from inkread.pipeline.assembly import typed_line
from inkread.pipeline.found import QUARTER, in_ink, in_picture
from inkread.pipeline.legible import is_formula
from inkread.pipeline.lexicon import Lexicon
from inkread.pipeline.line import LineReading
from inkread.pipeline.passes import Passes
from inkread.sheet import Sheet, TypedText
from inkread.structure.blocks import find_blocks
from inkread.structure.entries import Entry

_STRIKE = 0.7  # of the width of what it strikes


def read_page(sheet: Sheet, reading: LineReading, lexicon: Lexicon) -> Page:
    ink, picture = in_ink(sheet, reading), in_picture(sheet, reading)
    turn = ink.turn if ink.lines else picture.turn
    typed = [_typed(text, turn) for text in sheet.typed]
    for entry in typed:
        lexicon.add(entry.line)

    found = ink.lines + picture.lines
    lines = Passes(reading, lexicon, sideways=round(turn / QUARTER) % 2 == 1).read(found, typed)
    entries = [
        Entry(
            line, found[at].body, found[at].box, found[at].roles, is_formula(line, found[at].kinds)
        )
        for at, line in lines.items()
    ]
    struck = [word for strokes in ink.struck for word in _struck(sheet, strokes, turn, reading)]
    written = {stroke for at in lines for stroke in found[at].kinds}
    written.update(*(sheet.numbers[strokes].tolist() for strokes in ink.struck))
    blocks = find_blocks(entries + typed, ink.marks(written) + picture.marks(written))
    return Page(blocks, sheet, float(np.degrees(turn)), tuple(struck))


def _struck(sheet: Sheet, strokes: Indices, turn: float, reading: LineReading) -> Iterator[Word]:
    """The words, as far as they can be read once the strokes through them are left out."""
    ink = sheet.ink.take(strokes)
    boxes = ink.moved(ink.points @ rotation(-turn)).boxes()
    widths = boxes[:, 2] - boxes[:, 0]
    is_strike = widths > _STRIKE * (boxes[:, 2].max() - boxes[:, 0].min())
    is_strike[0] = False  # a word comes before its strike, and may be one stroke itself
    under = strokes[~is_strike]
    words = reading.read_ink(sheet.ink.take(under), sheet.numbers[under], turn).line.words
    return (replace(word, struck=True) for word in words)


def _typed(text: TypedText, turn: float) -> Entry:
    return Entry.of(typed_line(text), turn, Role.HEADING if text.is_heading else None)
