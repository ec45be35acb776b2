"""Bring a line of ink to a standard position, direction and size."""

import numpy as np

from inkread.compiled import compiled
from inkread.ink import Floats, Indices, Ink, rotation

# A fitted slope is trusted only as far as the ink is wider than tall: "7" has no direction.
_SLOPE_DOUBT = 14.0
# The middle of a line wanders slowly. It is followed over about this many spreads each way.
_WANDER = 24.0
_MOST_KNOTS = 2000


def level(ink: Ink) -> Ink:
    """The line made horizontal, its middle at y = 0, in units of the spread of y along the ink.

    One spread is about half the height of an x. Points keep their indices.
    """
    centred = ink.points - ink.points[0]
    centred /= np.abs(centred).max() or 1.0
    x, y, weight = even_samples(ink.moved(centred))
    middle_x, middle_y = weight @ x, weight @ y
    x, y = x - middle_x, y - middle_y

    var_x, var_y, covariance = weight @ (x * x), weight @ (y * y), weight @ (x * y)
    across = var_y - covariance**2 / (var_x + 1e-12)
    angle = np.arctan2(covariance, var_x + _SLOPE_DOUBT * (across + 0.2 * var_y) + 1e-12)
    cos, sin = np.cos(angle), np.sin(angle)
    x, y = cos * x + sin * y, cos * y - sin * x
    points = (centred - (middle_x, middle_y)) @ rotation(-float(angle))

    least = _least_spread(ink.moved(centred))
    reach = _WANDER * max(_spread(y, weight), least)
    knots, middles = _wandering_middle(x, y, weight, reach)
    y -= np.interp(x, knots, middles)
    points[:, 1] -= np.interp(points[:, 0], knots, middles)
    points[:, 0] -= points[:, 0].min()
    return ink.moved(points / max(_spread(y, weight), least))


def varied(line: Ink) -> list[Ink]:
    """A levelled line made wider and leaning to the left, and narrower and leaning to the right."""
    changes = (np.array([[1.2, 0], [0.2, 1]]), np.array([[0.85, 0], [-0.2, 1]]))
    return [level(line.moved(line.points @ change)) for change in changes]


def even_samples(ink: Ink) -> tuple[Floats, Floats, Floats]:
    """x, y and weights that sum to 1, such that weighted sums are averages along the ink."""
    x, y, weight = np.empty((3, 2 * len(ink.points)))
    _sample_evenly(ink.points, ink.starts, x, y, weight)
    return x, y, weight / weight.sum()


def _spread(y: Floats, weight: Floats) -> float:
    """Like the standard deviation, but less swayed by tall ascenders over small letters."""
    return 1.33 * float(weight @ np.sqrt(np.abs(y))) ** 2


def _least_spread(ink: Ink) -> float:
    """A floor for the size, without which the tremor in a lone dash would be read as letters."""
    lengths = ink.lengths() + 1e-12
    chords = np.hypot(*(ink.points[ink.starts[1:] - 1] - ink.points[ink.starts[:-1]]).T)
    straight = chords * (chords / lengths) ** 6
    return max(0.14 * float(straight @ lengths / lengths.sum()), 1e-5)


def _wandering_middle(x: Floats, y: Floats, weight: Floats, reach: float) -> tuple[Floats, Floats]:
    left, width = x.min(), np.ptp(x)
    gap = max(reach / 3, width / _MOST_KNOTS)
    bins = ((x - left) / gap + 0.5).astype(np.int64)
    bell = np.exp(-0.5 * (np.arange(-9, 10) / 3) ** 2)
    mass = np.convolve(np.bincount(bins, weight), bell)[9:-9]
    moment = np.convolve(np.bincount(bins, weight * y), bell)[9:-9]
    return left + gap * np.arange(len(mass)), moment / (mass + 1e-12)


@compiled
def _sample_evenly(points: Floats, starts: Indices, x: Floats, y: Floats, weight: Floats) -> None:
    for stroke in range(len(starts) - 1):
        for i in range(starts[stroke], starts[stroke + 1]):
            j = min(i + 1, starts[stroke + 1] - 1)
            dx, dy = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
            for k in range(2):
                along = 0.2113 + 0.5774 * k  # Gauss-Legendre nodes: exact for variances
                x[2 * i + k], y[2 * i + k] = points[i, 0] + along * dx, points[i, 1] + along * dy
                weight[2 * i + k] = (dx * dx + dy * dy) ** 0.5 + 1e-12
