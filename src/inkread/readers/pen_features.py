"""What the pen network sees of a line: the pen's path, and the ink around each part of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkread.compiled import compiled
from inkread.ink import Floats, Indices, Ink

POINT_FEATURES = 9
POINTS_PER_FRAME = 4
PATCH_ROWS, PATCH_COLUMNS = 17, 9
FRAME_FEATURES = POINTS_PER_FRAME * POINT_FEATURES + PATCH_ROWS * PATCH_COLUMNS

# Distances are in spreads: see `level`.
_STEP = 0.55
_AIR_STEP = 1.0
_MOST_AIR_POINTS = 8
_CELL = 0.55
_MAP_ROWS = 48
_MOST_POINTS = 60_000  # a scribble or a far-flung stroke is sampled more coarsely instead


@dataclass(frozen=True, slots=True)
class PenFeatures:
    frames: NDArray[np.float32]
    """One row of `FRAME_FEATURES` numbers for each frame."""
    frame_of_point: Floats
    """For each point of the ink, when the network meets it, in frames."""


def pen_features(line: Ink) -> PenFeatures:
    """The network's input for a levelled line."""
    steps = line.steps()
    coarse = max(1.0, max(steps.sum(), line.points[:, 0].max()) / _STEP / _MOST_POINTS)
    along = (steps.cumsum() - steps) / coarse
    path = np.zeros((int(along[-1] / _STEP) + (3 + _MOST_AIR_POINTS) * len(line), 3))
    place = np.empty(len(along))
    count = _resample(line.points / coarse, line.starts, along, left_to_right(line), path, place)
    return PenFeatures(_frames(path[:count]), place / POINTS_PER_FRAME)


def left_to_right(line: Ink) -> Indices:
    """Stroke numbers in writing order, except that ink added later goes back to where it stands."""
    boxes = line.boxes()
    lefts = boxes[:, 0].tolist()
    reaches = (0.25 * boxes[:, 0] + 0.75 * boxes[:, 2] + 0.6).tolist()
    order: list[int] = []
    for stroke, reach in enumerate(reaches):
        place = len(order)
        while place and lefts[order[place - 1]] > reach:
            place -= 1
        order.insert(place, stroke)
    return np.array(order, dtype=np.int64)


@compiled
def _resample(
    points: Floats, starts: Indices, along: Floats, order: Indices, path: Floats, place: Floats
) -> int:
    """Fill `path` with x, y and pen-down at even steps, and `place` with each point's row in it."""
    count = 0
    for stroke in order:
        first, last = starts[stroke], starts[stroke + 1] - 1
        if count:
            x, y = path[count - 1, 0], path[count - 1, 1]
            dx, dy = points[first, 0] - x, points[first, 1] - y
            hops = min(1 + int((dx * dx + dy * dy) ** 0.5 / _AIR_STEP), _MOST_AIR_POINTS)
            for hop in range(1, hops + 1):
                path[count, 0] = x + dx * hop / (hops + 1)
                path[count, 1] = y + dy * hop / (hops + 1)
                count += 1
        steps = max(1, int((along[last] - along[first]) / _STEP + 0.5))
        step = (along[last] - along[first]) / steps + 1e-12
        for i in range(first, last + 1):
            place[i] = count + (along[i] - along[first]) / step
        i = first
        for k in range(steps + 1):
            goal = along[first] + k * step
            while i + 1 < last and along[i + 1] < goal:
                i += 1
            j = min(i + 1, last)
            part = min(1.0, (goal - along[i]) / (along[j] - along[i] + 1e-12))
            path[count, 0] = points[i, 0] + part * (points[j, 0] - points[i, 0])
            path[count, 1] = points[i, 1] + part * (points[j, 1] - points[i, 1])
            path[count, 2] = 1.0
            count += 1
    return count


def _frames(path: Floats) -> NDArray[np.float32]:
    count = -(-len(path) // POINTS_PER_FRAME) + 1
    frames = np.zeros((count, FRAME_FEATURES), dtype=np.float32)
    _describe_movement(path, frames)
    columns = int(path[:, 0].max() / _CELL) + PATCH_COLUMNS + 3
    _describe_surroundings(path, np.zeros((columns, _MAP_ROWS)), frames)
    return frames


@compiled
def _describe_movement(path: Floats, frames: NDArray[np.float32]) -> None:
    rightmost, last_x, last_y = path[0, 0], 0.0, 0.0
    for i in range(len(path)):
        j = min(i + 1, len(path) - 1)
        dx, dy = path[j, 0] - path[i, 0], path[j, 1] - path[i, 1]
        length = (dx * dx + dy * dy) ** 0.5
        # The margin silences the direction of a dot, which is noise.
        dx, dy = dx / (length + 0.1), dy / (length + 0.1)
        rightmost = max(rightmost, path[i, 0])
        behind = rightmost - path[i, 0]
        frame, at = i // POINTS_PER_FRAME, i % POINTS_PER_FRAME * POINT_FEATURES
        frames[frame, at] = 1.5 * dx
        frames[frame, at + 1] = 1.5 * dy
        frames[frame, at + 2] = 1.5 * (0.7 - dx * last_x - dy * last_y)
        frames[frame, at + 3] = 2.5 * (dx * last_y - dy * last_x)
        frames[frame, at + 4] = 0.8 * max(-6.0, min(6.0, path[i, 1]))
        frames[frame, at + 5] = path[i, 2]
        frames[frame, at + 6] = 1.5 * (1.0 - path[i, 2] * path[j, 2])
        frames[frame, at + 7] = 4.0 * behind / (behind + 4.0)
        frames[frame, at + 8] = 2.0 * (min(length, 3.0) - _STEP)
        last_x, last_y = dx, dy


@compiled
def _describe_surroundings(path: Floats, cells: Floats, frames: NDArray[np.float32]) -> None:
    """Add a coarse picture around each frame, so that a late dot or accent shows at its letter."""
    margin, top, bottom = PATCH_COLUMNS // 2, PATCH_ROWS // 2, _MAP_ROWS - PATCH_ROWS // 2 - 2
    for i in range(len(path)):
        x = max(0.0, path[i, 0] / _CELL) + margin
        y = max(0.0, min(_MAP_ROWS - 2.0, path[i, 1] / _CELL + _MAP_ROWS / 2))
        column, row = int(x), int(y)
        right, down = x - column, y - row
        cells[column, row] += path[i, 2] * (1 - right) * (1 - down)
        cells[column + 1, row] += path[i, 2] * right * (1 - down)
        cells[column, row + 1] += path[i, 2] * (1 - right) * down
        cells[column + 1, row + 1] += path[i, 2] * right * down
    for frame in range(len(frames) - 1):
        i = min(frame * POINTS_PER_FRAME + POINTS_PER_FRAME // 2, len(path) - 1)
        x = max(0.0, path[i, 0] / _CELL)
        # Centred a little above the pen, where dots and accents are.
        y = max(top, min(bottom, path[i, 1] / _CELL + _MAP_ROWS / 2 - 1.5)) - top
        right, down = x - int(x), y - int(y)
        at = POINTS_PER_FRAME * POINT_FEATURES
        for column in range(int(x), int(x) + PATCH_COLUMNS):
            for row in range(int(y), int(y) + PATCH_ROWS):
                near = (1 - down) * cells[column, row] + down * cells[column, row + 1]
                far = (1 - down) * cells[column + 1, row] + down * cells[column + 1, row + 1]
                frames[frame, at] = min(1.5, 1.5 * ((1 - right) * near + right * far))
                at += 1
