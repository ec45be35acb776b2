"""A page as the segmenter sees it: a graph of strokes, or of fragments of lines, and their offsets.

Each node is linked to those written just before and after it, to its nearest in space, and to the
next ones in its row and column. All sizes are relative, so the ink may be in any unit.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkread.compiled import compiled
from inkread.ink import Floats, Indices, Ink, Singles

FEATURES = "graph-1"
"""Its networks carry this name, which must change whenever their input does."""
POINTS = 19
NODE_FEATURES, EDGE_FEATURES = 2 * POINTS + 14, 28

# A node's links: so many in time, and then so many of each kind in space.
_IN_TIME = (-2, -1, 1, 2)
_NEAREST, _RIGHT, _LEFT, _ABOVE, _BELOW, LINKS = 4, 12, 14, 16, 17, 18
_REACH = 7.0  # in letter heights: nothing further up or down is linked in space
_MOST_COMPARED = 1500  # keeps the time linear where ink is piled up
_SPECK = 0.04  # of a letter's height: smaller sizes and distances are all the same
_NOT_A_LETTER = 4.0  # times higher or lower than usual


class Graph(NamedTuple):
    nodes: Singles
    neighbours: Indices
    """For each node, `LINKS` others. A link that it has no use for leads to itself."""
    edges: Singles


@dataclass(frozen=True, slots=True)
class Outlines:
    """Strokes or groups of them, in writing order, measured in the page's letter heights."""

    points: Floats
    """`POINTS` for each, evenly along its path."""
    boxes: Floats
    lengths: Floats
    heights: Floats
    """Of the stroke, or of the group's usual stroke."""
    counts: Indices
    """How many strokes each stands for."""

    @classmethod
    def of(cls, ink: Ink) -> Outlines:
        ink = ink.moved((ink.points - ink.points.min(axis=0)) / letter_height(ink))
        steps = ink.steps() + 1e-6
        along = steps.cumsum() - steps
        first, last = along[ink.starts[:-1]], along[ink.starts[1:] - 1]
        at = first[:, None] + (last - first)[:, None] * np.linspace(0, 1, POINTS)
        points = np.stack([np.interp(at, along, axis) for axis in ink.points.T], axis=2)
        boxes = ink.boxes()
        return cls(points, boxes, last - first, boxes[:, 3] - boxes[:, 1], np.ones(len(ink), int))

    def grouped(self, group: Indices) -> Outlines:
        """One outline for each group. That of several strokes runs along their middle."""
        counts, order = np.bincount(group), group.argsort(kind="stable")
        first, weight = counts.cumsum() - counts, self.lengths + _SPECK
        low = np.minimum.reduceat(self.boxes[order, :2], first)
        high = np.maximum.reduceat(self.boxes[order, 2:], first)
        x = np.linspace(low[:, 0], high[:, 0], POINTS, axis=1)
        middles = self.points.mean(axis=1)
        pull = weight[:, None] / (1 + ((x[group] - middles[:, :1]) / 1.5) ** 4)
        y = np.add.reduceat((pull * middles[:, 1:])[order], first)
        y /= np.add.reduceat(pull[order], first)
        points = np.where(counts[:, None, None] > 1, np.dstack([x, y]), self.points[order[first]])
        heights = np.bincount(group, weight * self.heights) / np.bincount(group, weight)
        lengths = np.bincount(group, self.lengths).astype(np.float64)
        return Outlines(points, np.hstack([low, high]), lengths, heights, counts)

    def graph(self) -> Graph:
        count = len(self.boxes)
        own = np.arange(count)[:, None]
        neighbours, costs = own.repeat(LINKS, axis=1), np.full((count, LINKS), np.inf)
        in_time = own + _IN_TIME
        neighbours[:, :_NEAREST] = np.where((in_time >= 0) & (in_time < count), in_time, own)
        _link(self.boxes, self.points, self.boxes[:, 1].argsort(), neighbours, costs)

        # Headings and indices have letter heights of their own.
        logs = np.log(self.heights + _SPECK)
        letters = np.abs(logs) < np.log(_NOT_A_LETTER)
        around = np.hstack([own, neighbours[:, _NEAREST:_RIGHT]])
        units = np.exp((logs * letters)[around].sum(axis=1) / (letters[around].sum(axis=1) + 2))
        edges = np.zeros((count, LINKS, EDGE_FEATURES), dtype=np.float32)
        _describe_links(self.boxes, self.points, units, neighbours, edges)
        np.arcsinh(edges, out=edges)
        return Graph(self._nodes(units), neighbours, edges)

    def _nodes(self, units: Floats) -> Singles:
        sides = self.boxes[:, 2:] - self.boxes[:, :2]
        centres, size = self.boxes[:, :2] + sides / 2, sides.max(axis=1) + 3 * _SPECK * units
        shape = (self.points - centres[:, None]) / size[:, None, None]
        moves = np.diff(shape, axis=1).view(np.complex128)[..., 0]
        turns = np.angle(moves[:, 1:] * moves[:, :-1].conj() + 1e-4)
        hops = np.hypot(*(self.points[1:, 0] - self.points[:-1, -1]).T)
        columns = (
            *np.log(sides.T / units + _SPECK),
            np.log(self.lengths / units + _SPECK),
            np.log(self.heights / units + _SPECK),
            np.log(self.lengths / size + 0.1),
            2 * np.log(units),
            np.log(self.counts),
            2 * np.abs(moves.sum(axis=1)),
            np.log1p(np.abs(turns).sum(axis=1)),
            np.abs(turns.sum(axis=1)) / 4,
            np.abs(turns).max(axis=1),
            np.arcsinh(self.boxes[:, 1] / 4),
            np.full(len(size), np.log(len(size)) / 3),
            # Whether the order of the strokes means anything.
            np.full(len(size), 2 * ((hops < 4).sum() + 1) / len(size) - 1),
        )
        return np.column_stack([3 * shape.reshape(len(size), -1), *columns]).astype(np.float32)


def letter_height(ink: Ink) -> float:
    """The usual height of a stroke of writing. Dots, bars and ruled lines count for little."""
    boxes = ink.boxes()
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    span = np.hypot(width, height)
    tiny = 1e-9 * (span.max() or np.ptp(ink.points) or 1.0)
    curliness = (ink.lengths() / (span + tiny) - 0.9).clip(0.05, 1.0)
    weight = curliness * np.minimum(span / (np.median(span) + tiny), 1.0) + 1e-9
    sizes = np.maximum(height, width / 12)
    order = sizes.argsort()
    running = weight[order].cumsum()
    return float(max(sizes[order[np.searchsorted(running, 0.45 * running[-1])]], 1e5 * tiny))


@compiled
def _link(boxes: Floats, points: Floats, by_top: Indices, links: Indices, costs: Floats) -> None:
    for at in range(len(by_top)):
        a = by_top[at]
        for b in by_top[at + 1 : at + _MOST_COMPARED]:
            if boxes[b, 1] > boxes[a, 3] + _REACH:
                break
            across = max(boxes[a, 0] - boxes[b, 2], boxes[b, 0] - boxes[a, 2], 0.0)
            down = max(boxes[b, 1] - boxes[a, 3], 0.0)
            dx = (boxes[b, 0] + boxes[b, 2] - boxes[a, 0] - boxes[a, 2]) / 2
            dy = (boxes[b, 1] + boxes[b, 3] - boxes[a, 1] - boxes[a, 3]) / 2
            gap = max(across, down)
            if gap < max(costs[a, _RIGHT - 1], costs[b, _RIGHT - 1]):
                # The box of a frame or a long arrow is near much that its path is not.
                small, large = (a, b) if _extent(boxes, a) < _extent(boxes, b) else (b, a)
                x, y = (
                    (boxes[small, 0] + boxes[small, 2]) / 2,
                    (boxes[small, 1] + boxes[small, 3]) / 2,
                )
                near = max(gap, (gap + _distance(points[large], x, y)) / 2)
                _offer(links, costs, a, b, _NEAREST, _RIGHT, near)
                _offer(links, costs, b, a, _NEAREST, _RIGHT, near)
            if across > 0.4:
                left, right = (a, b) if dx > 0 else (b, a)
                cost = across + 3 * abs(dy) + 20 * down
                _offer(links, costs, left, right, _RIGHT, _LEFT, cost)
                _offer(links, costs, right, left, _LEFT, _ABOVE, cost)
            if down > 0.1:
                cost = down + 2 * across + 0.1 * abs(dx)
                _offer(links, costs, b, a, _ABOVE, _BELOW, cost)
                _offer(links, costs, a, b, _BELOW, LINKS, cost)


@compiled
def _extent(boxes: Floats, at: int) -> float:
    return boxes[at, 2] - boxes[at, 0] + boxes[at, 3] - boxes[at, 1]


@compiled
def _offer(
    links: Indices, costs: Floats, node: int, other: int, first: int, stop: int, cost: float
) -> None:
    """Keep `other` if it is among the cheapest for the slots from `first` to `stop`."""
    slot = stop - 1
    if cost >= costs[node, slot]:
        return
    while slot > first and costs[node, slot - 1] > cost:
        links[node, slot], costs[node, slot] = links[node, slot - 1], costs[node, slot - 1]
        slot -= 1
    links[node, slot], costs[node, slot] = other, cost


@compiled
def _distance(path: Floats, x: float, y: float) -> float:
    """From a point to a path, of which every second point is enough."""
    least = math.inf
    for i in range(0, POINTS - 2, 2):
        dx, dy = path[i + 2, 0] - path[i, 0], path[i + 2, 1] - path[i, 1]
        ox, oy = x - path[i, 0], y - path[i, 1]
        part = min(1.0, max(0.0, (ox * dx + oy * dy) / (dx * dx + dy * dy + 1e-12)))
        least = min(least, (ox - part * dx) ** 2 + (oy - part * dy) ** 2)
    return math.sqrt(least)


@compiled
def _describe_links(
    boxes: Floats, points: Floats, units: Floats, neighbours: Indices, edges: Singles
) -> None:
    for a in range(len(boxes)):
        for slot in range(LINKS):
            b, edge = neighbours[a, slot], edges[a, slot]
            if b == a:
                continue
            scale, own, other = 2 / math.sqrt(units[a] * units[b]), points[a], points[b]
            for axis in range(2):
                low, high, at = axis, axis + 2, 7 * axis
                edge[at] = scale * (boxes[b, low] - boxes[a, low])
                edge[at + 1] = scale * (boxes[b, high] - boxes[a, high])
                edge[at + 2] = scale * (boxes[b, low] - boxes[a, high])
                edge[at + 3] = scale * (boxes[a, low] - boxes[b, high])
                edge[at + 4] = (edge[at] + edge[at + 1]) / 2
                edge[at + 5] = scale * (other[0, axis] - own[-1, axis])
                edge[at + 6] = scale * (other[-1, axis] - own[0, axis])
                sides = (boxes[a, high] - boxes[a, low], boxes[b, high] - boxes[b, low])
                edge[14 + axis] = math.log((sides[1] + 3 * _SPECK) / (sides[0] + 3 * _SPECK))
                overlap = min(boxes[a, high], boxes[b, high]) - max(boxes[a, low], boxes[b, low])
                edge[16 + axis] = 2 * max(overlap + _SPECK, 0.0) / (min(sides) + _SPECK)
            for end in range(2):
                i = end * (POINTS - 1)
                edge[18 + end] = 3 * scale * _distance(other, own[i, 0], own[i, 1])
                edge[20 + end] = 3 * scale * _distance(own, other[i, 0], other[i, 1])
            middle = POINTS // 2
            edge[22] = scale * _distance(other, own[middle, 0], own[middle, 1])
            edge[23] = scale * _distance(own, other[middle, 0], other[middle, 1])
            edge[24] = max(-12, min(12, b - a)) / 3
            edge[25], edge[26], edge[27] = 2 * (b == a + 1), 2 * (b == a - 1), 3 / abs(b - a)
