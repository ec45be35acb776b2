"""A page's blocks, in reading order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from inkread.document import Block, BlockKind
from inkread.ink import Box
from inkread.layout.order import paragraphs
from inkread.structure import lists
from inkread.structure.drawings import find_drawings, underlines
from inkread.structure.entries import Entry, Mark, usual_height
from inkread.structure.headings import heading_levels
from inkread.structure.tables import find_tables


def find_blocks(entries: Sequence[Entry], marks: Sequence[Mark] = ()) -> tuple[Block, ...]:
    unit = usual_height(entries)
    tables: list[tuple[Box, Block]] = []
    taken: set[Entry | Mark] = set()
    for table in find_tables(entries, marks, unit):
        tables.append((Box.union(entry.body for entry in table.entries), table.block()))
        taken.update(table.entries, table.rules)
    entries, marks = [e for e in entries if e not in taken], [m for m in marks if m not in taken]

    boxes = np.array([mark.box for mark in marks])
    under = {entry: underlines(entry, marks, boxes, unit) for entry in entries} if marks else {}
    levels = heading_levels(entries, under, unit)
    taken.update(levels, *under.values())
    loose = [entry for entry in entries if entry not in taken and not lists.opens_item(entry, ())]
    drawings = list(
        find_drawings(entries, loose, [mark for mark in marks if mark not in taken], unit)
    )
    taken.update(*(drawing.labels for drawing in drawings))
    entries = [entry for entry in entries if entry not in taken or entry in levels]

    runs: list[tuple[float, list[Block]]] = []
    bodies = np.array([*(entry.body for entry in entries), *(box for box, _ in tables)])
    for group in paragraphs(bodies, unit):
        for is_line, grouped in groupby(group, key=lambda at: at < len(entries)):
            run = list(grouped)
            if is_line:
                blocks = running_text([entries[at] for at in run], levels, unit)
            else:
                blocks = [tables[at - len(entries)][1] for at in run]
            runs.append((bodies[run[0], 1], blocks))
    # A drawing comes after all that begins above its middle, and so never within a paragraph.
    for drawing in sorted(drawings, key=lambda drawing: drawing.box.top):
        middle = (drawing.box.top + drawing.box.bottom) / 2
        place = max((at + 1 for at, (top, _) in enumerate(runs) if top < middle), default=0)
        runs.insert(place, (drawing.box.top, [drawing.block()]))
    return tuple(block for _, blocks in runs for block in blocks)


def running_text(entries: list[Entry], levels: dict[Entry, int], unit: float) -> list[Block]:
    """The blocks of lines that follow one another without a gap."""
    blocks = enumerate(_parted(entries, levels, unit))
    return [replace(block, follows=at > 0) for at, block in blocks]


def _parted(entries: list[Entry], levels: dict[Entry, int], unit: float) -> Iterator[Block]:
    pieces: list[tuple[BlockKind, list[Entry]]] = []
    for at, entry in enumerate(entries):
        kind, last = pieces[-1] if pieces else (None, [])
        if entry in levels:
            pieces.append(("heading", [entry]))
        elif lists.opens_item(entry, entries[max(at - 6, 0) : at + 7]):
            pieces.append(("list", [entry]))
        elif kind == "list" and lists.continues_item(entry, last[0], unit):
            last.append(entry)
        else:
            pieces.append(("formula" if entry.is_formula else "paragraph", [entry]))
    for kind, run in groupby(pieces, key=lambda piece: piece[0]):
        groups = [group for _, group in run]
        if kind == "list":
            yield lists.list_block(groups, unit)
        elif kind == "heading":
            yield from (Block((entry.line,), kind, levels[entry]) for (entry,) in groups)
        else:
            yield Block(tuple(entry.line for (entry,) in groups), kind)
