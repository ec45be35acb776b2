"""Join phrases that stand on one baseline into lines, but not across a gutter or a rule."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from inkread.ink import Floats, Indices

_NARROWEST_GUTTER, _WIDEST_GAP = 6.5, 32  # in spreads


@dataclass(frozen=True, slots=True)
class Phrases:
    """Runs of writing without wide gaps. Each field has one entry a phrase."""

    left: Floats
    right: Floats
    left_y: Floats
    right_y: Floats
    """The height of the middle of the writing at each end."""
    spread: Floats
    """About half an x-height."""


def join_phrases(phrases: Phrases, rules: Floats) -> list[list[int]]:
    """The phrases of each line, left to right. `rules` are upright lines that part them."""
    links = sorted(link for phrase in range(len(phrases.left)) for link in _links(phrases, phrase))
    following: dict[int, int] = {}
    followers: set[int] = set()
    for _, first, second in links:
        if first in following or second in followers:
            continue
        if _belong_together(phrases, first, second, rules):
            following[first] = second
            followers.add(second)
    lines = [[phrase] for phrase in range(len(phrases.left)) if phrase not in followers]
    for line in lines:
        while line[-1] in following:
            line.append(following[line[-1]])
    return lines


def _links(phrases: Phrases, first: int) -> list[tuple[float, int, int]]:
    """The cost of going on from `first` to the nearest phrase on its baseline, if there is one."""
    own, spread = phrases.spread[first], phrases.spread
    size = np.maximum(own, spread)
    gap = (phrases.left - phrases.right[first]) / size
    drop = np.abs(phrases.left_y - phrases.right_y[first]) / size
    # A tall first letter may have come out as a phrase of its own.
    is_initial = (phrases.right[first] - phrases.left[first] < 7 * own) & (np.abs(gap) < 3)
    fits = (
        (phrases.left > phrases.left[first])
        & (phrases.right > phrases.right[first])
        & (gap > -6)
        & (drop < np.where(is_initial, 3.0, np.minimum(2.0 + 0.07 * gap, 3.0)))
        & (np.maximum(own, spread) < 3 * np.minimum(own, spread))
    )
    cost = np.where(fits, gap + 2 * drop, np.inf)
    second = int(cost.argmin())
    return [(float(cost[second]), first, second)] if fits.any() else []


def _belong_together(phrases: Phrases, first: int, second: int, rules: Floats) -> bool:
    size = phrases.spread[[first, second]].max()
    start, stop = phrases.right[first], phrases.left[second]
    gap = (stop - start) / size
    x, y = (rules[:, 0] + rules[:, 2]) / 2, phrases.right_y[first]
    if ((start - size < x) & (x < stop + size) & (rules[:, 1] < y) & (y < rules[:, 3])).any():
        return False
    if gap < _NARROWEST_GUTTER:
        return True
    if gap > _WIDEST_GAP:
        return False

    strip, beside = _gutter(phrases, first, start, stop, size)
    before = beside[
        (phrases.right[beside] < strip[1]) & (phrases.right[beside] > phrases.left[first])
    ]
    after = beside[(phrases.left[beside] > strip[0]) & (phrases.left[beside] < stop + 6 * size)]
    width = (strip[1] - strip[0]) / size
    return min(len(before), len(after)) < (1 if width > 14 else 2)


def _gutter(
    phrases: Phrases, first: int, start: float, stop: float, size: float
) -> tuple[tuple[float, float], Indices]:
    """The part of a gap that stays free in the rows above and below, and those rows' phrases."""
    drop = ((phrases.left_y + phrases.right_y) / 2 - phrases.right_y[first]) / size
    near = np.flatnonzero((np.abs(drop) > 3) & (np.abs(drop) < 32))
    blocked = {-1.0: np.inf, 1.0: np.inf}
    for other in near[np.abs(drop[near]).argsort()].tolist():
        side, left, right = np.sign(drop[other]), phrases.left[other], phrases.right[other]
        if abs(drop[other]) < blocked[side] and left < stop and right > start:
            free = (start, left) if left - start > stop - right else (right, stop)
            if free[1] - free[0] < _NARROWEST_GUTTER * size:
                blocked[side] = abs(drop[other]) - 2
            else:
                start, stop = free
    return (start, stop), near[(drop[near] > -blocked[-1.0]) & (drop[near] < blocked[1.0])]
