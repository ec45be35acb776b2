"""Grow strokes into phrases: nearest neighbours first, as long as their middles stay in line."""

import numpy as np

from inkread.compiled import compiled
from inkread.ink import Floats, Indices
from inkread.layout.shapes import Shapes

_NEIGHBOURS = 6
_WIDEST_GAP = 5.5  # in spreads
_LEFT, _TOP, _RIGHT, _BOTTOM, _WEIGHT, _Y, _SPREAD = range(7)


def cluster(shapes: Shapes, strokes: Indices) -> list[Indices]:
    """The given strokes in groups, each of which is a phrase or less."""
    strokes = strokes[shapes.boxes[strokes, 1].argsort()]
    columns = (shapes.boxes, shapes.length, shapes.middle[:, 1], shapes.spread)
    table, count = np.column_stack(columns)[strokes], len(strokes)
    usual = shapes.usual_spread()
    costs, others = np.full((count, _NEIGHBOURS), np.inf), np.zeros((count, _NEIGHBOURS), np.int64)
    _find_neighbours(table, usual, costs, others)

    edges = costs.argsort(axis=None)[: np.isfinite(costs).sum()]
    group, ring = np.arange(count), np.arange(count)
    _merge(table, usual, edges // _NEIGHBOURS, others.ravel()[edges], group, ring)
    order = group.argsort(kind="stable")
    return np.split(strokes[order], np.flatnonzero(np.diff(group[order])) + 1)


@compiled
def _find_neighbours(table: Floats, usual: float, costs: Floats, others: Indices) -> None:
    """Each stroke's cheapest links. The strokes are sorted by their tops."""
    for a in range(len(table)):
        for b in range(a + 1, len(table)):
            if table[b, _TOP] > table[a, _BOTTOM] + 0.5 * usual:
                break
            gap = max(table[a, _LEFT] - table[b, _RIGHT], table[b, _LEFT] - table[a, _RIGHT], 0.0)
            size = (table[a, _SPREAD] + table[b, _SPREAD] + usual) / 3
            if gap > _WIDEST_GAP * size:
                continue
            cost = (gap + 3 * abs(table[a, _Y] - table[b, _Y])) / size
            for one, other in ((a, b), (b, a)):
                worst = 0
                for slot in range(1, _NEIGHBOURS):
                    worst = slot if costs[one, slot] > costs[one, worst] else worst
                if cost < costs[one, worst]:
                    costs[one, worst], others[one, worst] = cost, other


@compiled
def _merge(
    table: Floats, usual: float, firsts: Indices, seconds: Indices, group: Indices, ring: Indices
) -> None:
    """`group` names each stroke's group, and `ring` leads from each stroke round its group."""
    for edge in range(len(firsts)):
        a, b = firsts[edge], seconds[edge]
        if group[a] == group[b]:
            continue
        x = (max(table[a, _LEFT], table[b, _LEFT]) + min(table[a, _RIGHT], table[b, _RIGHT])) / 2
        reach = 3 * (table[a, _SPREAD] + table[b, _SPREAD] + usual)
        y_a, spread_a, mass_a = _band(table, ring, a, x, reach)
        y_b, spread_b, mass_b = _band(table, ring, b, x, reach)
        # A lone small stroke may be part of a letter; a run of small writing is another line.
        small_mass = mass_a / spread_a if spread_a < spread_b else mass_b / spread_b
        unequal = max(spread_a, spread_b) > (2.8 if small_mass > 25 else 5.0) * min(
            spread_a, spread_b
        )
        if unequal or abs(y_a - y_b) > 1.05 * (spread_a + spread_b):
            continue
        member = b
        while group[member] != group[a]:
            group[member], member = group[a], ring[member]
        ring[a], ring[b] = ring[b], ring[a]


@compiled
def _band(
    table: Floats, ring: Indices, start: int, x: float, reach: float
) -> tuple[float, float, float]:
    """The mean and spread of y in a group's ink near `x`, and how much ink that is."""
    mass = moment = square = 0.0
    member, origin = start, table[start, _Y]
    while True:
        away = max(table[member, _LEFT] - x, x - table[member, _RIGHT], 0.0) / reach
        weight, y = table[member, _WEIGHT] / (1 + away**4), table[member, _Y] - origin
        mass += weight
        moment += weight * y
        square += weight * (y * y + table[member, _SPREAD] ** 2)
        member = ring[member]
        if member == start:
            return origin + moment / mass, (square / mass - (moment / mass) ** 2) ** 0.5, mass
