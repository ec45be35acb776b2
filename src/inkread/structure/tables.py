"""Tables: lines that stand in rows and columns, with rules between them or without."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkread.document import Block, Line
from inkread.ink import Box, Floats
from inkread.layout.segmenter import Role
from inkread.structure.entries import Entry, Mark, as_drawing, overlap
from inkread.structure.lists import marker_of

Row = list[Entry]

# Distances are in heights of the page's small letters.
_ROW_SLACK = 1.3
_FARTHEST_ROW, _FARTHEST_RULE = 9.0, 6.0
_CELL_WORDS, _LONGEST_CELL = 2, 8
_LIKELY_CELL, _UNLIKELY_CELL = 0.5, 0.03
_LEAST_FILLED = 0.55


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[Row]
    edges: Floats
    """Where one column ends and the next begins."""
    rules: list[Mark]

    @property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row]

    def block(self) -> Block:
        lines: list[Line] = []
        rows = []
        for row in self.rows:
            cells: list[list[int]] = [[] for _ in range(len(self.edges) + 1)]
            for entry in row:
                cells[_column(self.edges, entry)].append(len(lines))
                lines.append(entry.line)
            rows.append(tuple(map(tuple, cells)))
        return Block(tuple(lines), "table", rows=tuple(rows), drawing=as_drawing(self.rules))


def find_tables(entries: Sequence[Entry], marks: Sequence[Mark], unit: float) -> Iterator[Table]:
    short = [entry for entry in entries if len(entry.line.words) <= _LONGEST_CELL]
    # Where the segmenter has seen cells, the lines beside them are no part of their rows.
    likely = [entry for entry in short if entry.odds(Role.CELL, 1) > _UNLIKELY_CELL]
    rules = [mark for mark in marks if mark.is_straight]
    others = list(set(entries).difference(likely))
    for rows in _runs(_rows(likely, unit), others, unit):
        area = Box.union(entry.box for row in rows for entry in row)
        near = [rule for rule in rules if _rules(rule.box, area, unit)]
        table = Table(rows, _edges(rows), near)
        if _is_table(table, area):
            yield table


def _rows(entries: Sequence[Entry], unit: float) -> list[Row]:
    rows: list[Row] = []
    for entry in sorted(entries, key=lambda entry: entry.middle):
        row = rows[-1] if rows else []
        is_beside = all(overlap(entry.box, other.box)[0] < 0 for other in row)
        slack = max(_ROW_SLACK * unit, min(entry.box.height, row[-1].box.height) / 2) if row else 0
        if row and is_beside and entry.middle - row[-1].middle < slack:
            row.append(entry)
        else:
            rows.append([entry])
    return [sorted(row, key=lambda entry: entry.box.left) for row in rows]


def _runs(rows: list[Row], others: Sequence[Entry], unit: float) -> Iterator[list[Row]]:
    """Rows that follow one another and keep to the same columns."""
    run: list[Row] = []
    for row in [*rows, []]:
        if not (run and row and _goes_on(run, row, others, unit)):
            while run and len(run[-1]) < 2 and run[-1][0].odds(Role.CELL) < 0.5:
                run.pop()
            if len(run) > 1:
                yield run
            run = []
        if run or len(row) > 1:
            run.append(row)


def _goes_on(run: list[Row], row: Row, others: Sequence[Entry], unit: float) -> bool:
    above, below = run[-1][0].middle, row[0].middle
    if below - above > _FARTHEST_ROW * max(unit, row[0].box.height / 2):
        return False
    recent = run[-8:]
    area = Box.union(entry.box for entry in (*recent[-1], *row))
    if any(above + unit < e.middle < below - unit and overlap(e.box, area)[0] > 0 for e in others):
        return False
    columns, widest = len(_edges([*recent, row])) + 1, max(map(len, [*recent, row]))
    return len(_edges(recent)) + 1 <= columns <= widest + 1 and columns >= widest


def _edges(rows: list[Row]) -> Floats:
    """The middles of the gutters that run through all the rows."""
    boxes = np.array(sorted(entry.box for row in rows for entry in row))
    # A long entry may reach a little way into the next column.
    slack = 0.15 * (boxes[:, 2] - boxes[:, 0])
    lefts, rights = boxes[1:, 0] + slack[1:] / 3, np.maximum.accumulate(boxes[:, 2] - slack)[:-1]
    return ((lefts + rights) / 2)[lefts > rights]


def _column(edges: Floats, entry: Entry) -> int:
    return int(np.searchsorted(edges, (entry.box.left + entry.box.right) / 2))


def _rules(rule: Box, area: Box, unit: float) -> bool:
    across, down = overlap(rule, area)
    if rule.width > rule.height:
        return across > 0.5 * area.width and down > -_FARTHEST_RULE * unit / 2
    return down > 0.5 * area.height and across > -_FARTHEST_RULE * unit


def _is_table(table: Table, area: Box) -> bool:
    entries, columns = table.entries, len(table.edges) + 1
    if columns < 2 or len(entries) < _LEAST_FILLED * columns * len(table.rows):
        return False
    boxes = [rule.box for rule in table.rules]
    between_rows = any(
        box.width > box.height and above[0].middle < (box.top + box.bottom) / 2 < below[0].middle
        for box in boxes
        for above, below in pairwise(table.rows)
    )
    between_columns = any(b.height > b.width and area.left < b.left < area.right for b in boxes)
    if between_rows and between_columns:
        return True
    if any(entry.roles is not None and not entry.line.typed for entry in entries):
        return float(np.mean([entry.odds(Role.CELL) for entry in entries])) > _LIKELY_CELL
    # With nothing else to go by, short entries are cells, unless they are lists side by side.
    is_short = np.median([len(entry.line.words) for entry in entries]) <= _CELL_WORDS
    listed = sum(bool(marker_of(entry.line.text)) for entry in entries) > len(entries) / 3
    return bool(is_short and not listed and len(table.rows) + columns > 4)
