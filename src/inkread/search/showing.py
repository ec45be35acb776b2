"""A web page of the handwriting that a search found."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from inkread.export.markup import render
from inkread.formats import read_sheets
from inkread.formats.source import Source
from inkread.ink import Box
from inkread.search.index import Match
from inkread.sheet import Sheet


def matches_page(query: str, matches: Sequence[Match]) -> bytes:
    @cache
    def sheets(file: Path) -> list[Sheet]:
        return list(read_sheets(Source(str(file), file)))

    shown = []
    for match in matches:
        sheet, box = sheets(match.file)[match.page - 1], Box.union(Box(*box) for box in match.boxes)
        size = min(min(Box(*word).width * 2, Box(*word).height) for word in match.boxes) or 1.0
        reach = max(3 * size, 11 * size - box.width / 2)
        view = Box(
            box.left - reach, box.top - 1.5 * size, box.right + reach, box.bottom + 1.5 * size
        )
        shown.append((match, _cropped(sheet, view), view))
    return render("matches.html", title=query, shown=shown)


def _cropped(sheet: Sheet, view: Box) -> Sheet:
    boxes = sheet.ink.boxes()
    seen = np.flatnonzero(
        (boxes[:, 2:] >= view[:2]).all(axis=1) & (boxes[:, :2] <= view[2:]).all(axis=1)
    )
    part = Sheet(
        sheet.ink.take(seen),
        sheet.numbers[seen],
        [sheet.styles[at] for at in seen.tolist()] if sheet.styles else (),
    )
    if not (sheet.picture and sheet.paper):
        return part
    picture, paper = sheet.picture(), sheet.paper
    inside = Box(*np.clip(view, paper[:2] * 2, paper[2:] * 2).tolist())
    left, top, right, bottom = (
        np.subtract(inside, paper[:2] * 2) * picture.width / paper.width
    ).tolist()
    return replace(
        part, picture=picture.crop((left, top, right + 1, bottom + 1)).copy, paper=inside
    )
