"""A symbol as a vector: where its ink lies, and which way the ink runs there."""

import math

import numpy as np

from inkread.compiled import compiled
from inkread.ink import Floats, Indices, Ink
from inkread.readers.levelling import even_samples

_POINTS = 30
_REACH = 2.0  # half the side of the grid, in standard deviations of the ink


def normalised(ink: Ink, stretch: float = 0.5) -> Ink:
    """Centred, with a standard deviation of about 1. `stretch` is how far it is made square."""
    points = ink.points - ink.points[0]
    points /= np.abs(points).max() or 1.0
    x, y, weight = even_samples(ink.moved(points))
    middle = np.array([weight @ x, weight @ y])
    spread = np.sqrt([weight @ (x - middle[0]) ** 2, weight @ (y - middle[1]) ** 2]) + 1e-9
    # The less a shape is like a line, the more its proportions are a matter of chance.
    ratio = spread / spread.max()
    return ink.moved(
        (points - middle) / (spread.max() * (ratio + 0.15 * (1 - ratio) ** 4) ** stretch)
    )


def direction_map(shape: Ink, cells: int, *, directed: bool) -> Floats:
    """For a normalised shape, the ink near each cell of a grid, by orientation or by direction.

    The order of the strokes makes no difference to it. The last plane marks their ends.
    """
    planes = np.zeros(((8 if directed else 4) + 1, cells, cells))
    _accumulate(shape.points, shape.starts, planes, np.empty((2, cells)))
    vector = np.sqrt(planes.ravel())
    return vector / (np.linalg.norm(vector) + 1e-12)


def path_vector(shape: Ink) -> Floats:
    """30 points at even steps along the pen's whole way, and the 29 directions between them."""
    along = np.append(0, np.hypot(*np.diff(shape.points, axis=0).T).cumsum())
    steps = np.linspace(0, along[-1], _POINTS)
    points = np.column_stack([np.interp(steps, along, axis) for axis in shape.points.T])
    moves = np.diff(points, axis=0)
    vector = np.append(points, moves / (np.hypot(*moves.T)[:, None] + 1e-9))
    return vector / (np.linalg.norm(vector) + 1e-12)


@compiled
def _accumulate(points: Floats, starts: Indices, planes: Floats, bells: Floats) -> None:
    directions = len(planes) - 1
    for stroke in range(len(starts) - 1):
        first, last = starts[stroke], starts[stroke + 1] - 1
        for end in (first, last):
            _spot(planes, bells, points[end, 0], points[end, 1], directions, 0.0, 0.08)
        x, y = points[first, 0], points[first, 1]
        for i in range(first + 1, last + 1):
            dx, dy = points[i, 0] - x, points[i, 1] - y
            length = math.sqrt(dx * dx + dy * dy)
            if length < 0.2 and i < last:  # shorter steps are mostly the sensor's noise
                continue
            turn = (math.atan2(dy, dx) / (math.pi / 4) + 8) % directions
            pieces = min(int(length / 0.3) + 1, 40)
            for piece in range(pieces):
                part = (piece + 0.5) / pieces
                _spot(
                    planes,
                    bells,
                    x + part * dx,
                    y + part * dy,
                    int(turn) % directions,
                    turn % 1,
                    length / pieces,
                )
            x, y = points[i, 0], points[i, 1]


@compiled
def _spot(
    planes: Floats, bells: Floats, x: float, y: float, plane: int, onward: float, mass: float
) -> None:
    """Add blurred ink to a plane, and the part `onward` of it to the next direction's."""
    cells, following = planes.shape[1], (plane + 1) % (len(planes) - 1)
    for axis, place in enumerate((x, y)):
        cell = (max(-_REACH, min(_REACH, place)) / _REACH + 1) * cells / 2 - 0.5
        for at in range(cells):
            bells[axis, at] = math.exp(-1.3 * (at - cell) ** 2) if abs(at - cell) < 2.5 else 0.0
    for row in range(cells):
        for column in range(cells if bells[1, row] else 0):
            share = mass * bells[1, row] * bells[0, column]
            planes[plane, row, column] += share * (1 - onward)
            planes[following, row, column] += share * onward
