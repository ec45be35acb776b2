"""Vary a line of ink as other writers, habits and devices would. Sizes are in x-heights."""

import random
from random import gauss, uniform

import numpy as np

from inkread.ink import Floats, Ink


def reshape(ink: Ink) -> Ink:
    """Another writer's proportions, slant and unsteadiness."""
    counts = ink.counts
    if random.random() < 0.25:
        ink = _smoothed(ink, random.randint(3, 12))  # haste rounds off corners and shrinks loops
    x, y = ink.points.T
    above, below = np.minimum(y + 1, 0), np.maximum(y, 0)
    y = y + above * random.triangular(-0.45, 1.4, 0) + below * random.triangular(-0.45, 1.2, 0)
    points = np.column_stack([x, y])

    # Each stroke sits a little off, and smooth waves bend the letters and then the baseline.
    points += np.repeat(np.random.normal(0, uniform(0, 0.06), (len(ink), 2)), counts, axis=0)
    frequencies = np.random.normal(0, 1, (2, 6)) * (2.6, 2.6, 1.3, 1.3, 0.5, 0.5)
    waves = np.sin((points @ frequencies + np.random.uniform(0, 6.3, 6)).astype(np.float32))
    sizes = np.array([0.045, 0.045, 0.07, 0.07, 0.1, 0.1]) * uniform(0.2, 1.4)
    points += waves @ (np.random.normal(0, 1, (6, 2)) * sizes[:, None])
    points[:, 1] += gauss(0, 0.25) * np.sin(x * uniform(0.05, 0.3) + uniform(0, 6.3))

    width, slant, tilt = np.exp(gauss(0.03, 0.2)), gauss(0.05, 0.22), gauss(0, 0.05)
    return ink.moved(points @ np.array([[width, tilt], [slant, 1.0]]))


def rewrite(ink: Ink) -> Ink:
    """The same picture from another pen movement, recorded by another device."""
    strokes = list(ink)
    for habit, chance in (
        (_lift_early, 0.22),
        (_lose_ends, 0.25),
        (_reverse, 0.25),
        (_swap_neighbours, 0.2),
        (_delay_small_strokes, 0.2),
        (_keep_pen_down, 0.15),
        (_add_hooks, 0.2),
        (_retrace, 0.06),
    ):
        if random.random() < chance:
            strokes = habit(strokes)
    ink = Ink.of(strokes)
    device = random.random()
    if device < 0.1:
        return _sparse(ink)
    if device < 0.2:
        return _shaky(ink)
    if device < 0.35:
        return _stabilised(ink)
    return _smoothed(ink, random.randint(1, 3)) if device < 0.55 else ink


def _lift_early(strokes: list[Floats]) -> list[Floats]:
    """Break joined writing where a print writer, or a pen that skips, would leave the paper."""
    broken = []
    for stroke in strokes:
        while len(stroke) > 20 and random.random() < 0.6:
            cut = random.randint(6, min(len(stroke) - 8, 70))
            broken.append(stroke[:cut])
            stroke = stroke[cut + random.randint(-1, 2) :]
        broken.append(stroke)
    return broken


def _lose_ends(strokes: list[Floats]) -> list[Floats]:
    """A slow sensor misses how a stroke begins or ends, which leaves bowls open."""
    most = random.randint(2, 6)
    cuts = [min(most, len(stroke) // 5) for stroke in strokes]
    return [
        stroke[random.randint(0, cut) : len(stroke) - random.randint(0, cut)]
        for stroke, cut in zip(strokes, cuts, strict=True)
    ]


def _reverse(strokes: list[Floats]) -> list[Floats]:
    """Nobody writes a word backwards, but any stroke within one letter may be."""
    chance = uniform(0.05, 0.4)
    return [
        stroke[::-1] if random.random() < chance and np.ptp(stroke[:, 0]) < 1.6 else stroke
        for stroke in strokes
    ]


def _swap_neighbours(strokes: list[Floats]) -> list[Floats]:
    for i in [*range(len(strokes) - 1), *range(len(strokes) - 2)]:
        if random.random() < 0.35 and strokes[i + 1][:, 0].min() < strokes[i][:, 0].max() - 0.1:
            strokes[i], strokes[i + 1] = strokes[i + 1], strokes[i]
    return strokes


def _delay_small_strokes(strokes: list[Floats]) -> list[Floats]:
    """Dots and bars come when the line is done, or as soon as their letter is."""
    if random.random() < 0.3:
        return sorted(strokes, key=lambda stroke: stroke[:, 0].min())
    return sorted(strokes, key=lambda s: bool(s[:, 1].max() < -0.7 and np.ptp(s[:, 1]) < 0.5))


def _keep_pen_down(strokes: list[Floats]) -> list[Floats]:
    joined, reach = strokes[:1], uniform(0.5, 1.6)
    for stroke in strokes[1:]:
        dx, dy = stroke[0] - joined[-1][-1]
        if dx < 0.5 and np.hypot(dx, dy) < reach and len(stroke) > 5 and random.random() < 0.6:
            joined[-1] = np.vstack([joined[-1], stroke])
        else:
            joined.append(stroke)
    return joined


def _add_hooks(strokes: list[Floats]) -> list[Floats]:
    """A pen that touches early or lifts late draws a little of its way through the air."""
    size, hooked = uniform(0.05, 0.3), []
    for i, stroke in enumerate(strokes):
        ways = np.array(
            [strokes[i - 1][-1] - stroke[0], strokes[(i + 1) % len(strokes)][0] - stroke[-1]]
        )
        ways = ways / (np.hypot(*ways.T)[:, None] + 0.3) + np.random.normal(0, 0.4, (2, 2))
        ways *= size * np.random.uniform(0, 1, (2, 1))
        hooked.append(np.vstack([stroke[0] + ways[0], stroke, stroke[-1] + ways[1]]))
    return hooked


def _retrace(strokes: list[Floats]) -> list[Floats]:
    """Go over some strokes again, to mend a letter or to make it bold."""
    chance, slip, retraced = random.choice((0.1, 0.1, 0.7)), uniform(0.02, 0.1), []
    for stroke in strokes:
        retraced.append(stroke)
        while random.random() < chance * 0.7 and np.ptp(stroke[:, 0]) < 2.5:
            again = stroke[:: random.choice((1, 1, -1))] + np.random.normal(0, slip, 2)
            if random.random() < 0.5:
                retraced[-1] = np.vstack([retraced[-1], again])
            else:
                retraced.append(again)
    return retraced


def _sparse(ink: Ink) -> Ink:
    """Few points on a coarse grid, as a mouse gives."""
    marks = (ink.steps().cumsum() / uniform(0.15, 0.45)).astype(np.int64)
    keep = np.diff(marks, prepend=-1) > 0
    keep[ink.starts[:-1]] = keep[ink.starts[1:] - 1] = True
    grid = uniform(0.02, 0.1)
    starts = np.concatenate([[0], keep.cumsum()])[ink.starts]
    return Ink(np.round(ink.points[keep] / grid) * grid, starts)


def _shaky(ink: Ink) -> Ink:
    return ink.moved(ink.points + np.random.normal(0, uniform(0.005, 0.035), ink.points.shape))


def _stabilised(ink: Ink) -> Ink:
    """A note app's line trails the pen: it cuts corners, closes small loops and stops short."""
    lag = np.exp(-np.arange(12) / uniform(0.8, 3.0))
    back = np.arange(len(ink.points))[:, None] - np.arange(len(lag))
    earlier = ink.points[np.maximum(back, ink.starts[ink.stroke_of_point(), None])]
    dense = (ink.counts > 14).repeat(ink.counts)[:, None]
    return ink.moved(np.where(dense, lag @ earlier / lag.sum(), ink.points))


def _smoothed(ink: Ink, passes: int) -> Ink:
    points, ends = ink.points.copy(), np.concatenate([ink.starts[:-1], ink.starts[1:] - 1])
    for _ in range(passes if len(points) > 22 * len(ink) else 1):
        points[1:-1] = 0.6 * points[1:-1] + 0.2 * (points[:-2] + points[2:])
        points[ends] = ink.points[ends]
    return ink.moved(points)
