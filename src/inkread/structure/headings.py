"""Headings: short lines that stand out by their size, an underline, or their place."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from inkread.layout.segmenter import Role
from inkread.structure.entries import Entry, Mark, overlap, usual_height
from inkread.structure.lists import marker_of

_MOST_WORDS = 10
# What each sign adds to the log odds of a heading: a logistic regression on labelled notebooks.
_BIAS, _UNDERLINED, _FIRST, _CROWDED = -0.5, 1.6, 1.4, -1.2
_LOWER_CASE, _PUNCTUATED, _CODE = -0.8, -1.6, -1.8
_DOUBLE_SIZE, _SEGMENTER, _LABEL = 1.6, 0.5, -2.4
# Where no segmenter has seen the page, its verdict is taken as no, and size has to say more.
_UNSEEN, _DOUBLE_SIZE_UNSEEN = -1.8, 4.0
_CLEAR_ABOVE = 4.5  # in heights of small letters
_FEW_LINES = 8
_NEXT_LEVEL = 0.8  # of the most prominent heading's size


def heading_levels(
    entries: Sequence[Entry], underlines: Mapping[Entry, Sequence[Mark]], unit: float
) -> dict[Entry, int]:
    """The lines that are headings, each with its level."""
    top = min((entry.middle for entry in entries), default=0)
    bodies = np.array([entry.body for entry in entries]).reshape(-1, 4)
    middles = bodies[:, 1::2].mean(axis=1)
    # Typed text and handwriting have sizes of their own.
    typed, written = ([e for e in entries if e.line.typed == kind] for kind in (True, False))
    sizes = {True: usual_height(typed), False: usual_height(written)}

    def odds(entry: Entry) -> float:
        alike = typed if entry.line.typed else written
        usual = sizes[entry.line.typed]
        if len(alike) < _FEW_LINES:  # the line itself would sway it
            usual = usual_height([other for other in alike if other is not entry])
        rise, box = entry.middle - middles, entry.box
        above = (rise > 0) & (rise < _CLEAR_ABOVE * unit)
        is_crowded = (above & (bodies[:, 0] < box.right) & (bodies[:, 2] > box.left)).any()
        covered = sum(overlap(mark.box, box)[0] for mark in underlines.get(entry, ()))
        place = _FIRST * (entry.middle < top + unit and len(entries) > 1) + _CROWDED * is_crowded
        return place + _UNDERLINED * (covered > 0.6 * box.width) + _own_odds(entry, usual)

    found = [e for e in entries if _is_styled(e) or (_may_be_heading(e) and odds(e) > 0)]
    largest = max((entry.body.height for entry in found), default=0)
    return {entry: 1 + (entry.body.height < _NEXT_LEVEL * largest) for entry in found}


def _is_styled(entry: Entry) -> bool:
    return entry.line.typed and entry.odds(Role.HEADING) > 0.5


def _may_be_heading(entry: Entry) -> bool:
    text = entry.line.text
    is_words = sum(map(str.isalpha, text)) > 1 and len(entry.line.words) <= _MOST_WORDS
    is_item = bool(marker_of(text)) and not text[0].isdigit()
    return is_words and not is_item and not entry.is_formula


def _own_odds(entry: Entry, usual: float) -> float:
    text = entry.line.text
    size = math.log2(min(max(entry.body.height / usual, 0.5), 2)) if usual else 0.0
    odds = (
        _BIAS
        + _PUNCTUATED * (text[-1] in ".,;:")
        + _LOWER_CASE * text[0].islower()
        + _CODE * (bool(entry.line.unread) or any(sign in text for sign in "=([{"))
    )
    if entry.roles is None:
        return odds + _UNSEEN + _DOUBLE_SIZE_UNSEEN * size
    chance = min(max(entry.odds(Role.HEADING), 1e-3), 0.999)
    verdict = _SEGMENTER * math.log(chance / (1 - chance)) + _LABEL * entry.odds(Role.LABEL)
    return odds + verdict + _DOUBLE_SIZE * size
