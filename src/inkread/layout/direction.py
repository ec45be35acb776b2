"""Which way the writing on a page of ink runs."""

from __future__ import annotations

import numpy as np

from inkread.ink import Ink


def writing_direction(ink: Ink) -> float:
    """The way that the pen advances, in radians clockwise from left-to-right; 0 if unclear."""
    boxes = ink.boxes()
    sizes = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    moves = np.diff(boxes[:, :2] + boxes[:, 2:], axis=0) / 2
    far = np.hypot(*moves.T)
    # Moves to the next letter or word count; those back to the margin do not.
    onward = moves[far < 1.2 * (sizes[:-1] + sizes[1:])].sum(axis=0)
    if np.hypot(*onward) < np.median(sizes):  # few strokes: perhaps each is a joined word
        chords = ink.points[ink.starts[1:] - 1] - ink.points[ink.starts[:-1]]
        onward = chords[ink.lengths() > 2.2 * sizes].sum(axis=0)
    return (
        float(np.arctan2(onward[1], onward[0]))
        if np.hypot(*onward) > 0.6 * np.median(sizes)
        else 0.0
    )


def slope(ink: Ink, spread: float) -> float:
    """The angle, within 45 degrees, along which the ink gathers best into bands."""
    along = ink.steps().cumsum()
    x, y = ink.points[np.searchsorted(along, np.linspace(0, 0.9999 * along[-1], 1500))].T / spread

    def sharpness(angle: float) -> float:
        across = y * np.cos(angle) - x * np.sin(angle)
        counts = np.convolve(
            np.bincount((across - across.min()).clip(max=20_000).astype(np.int64)), (1, 2, 1)
        )
        # Less what any cloud of ink scores, or a narrow column would seem to run downwards.
        return float(counts @ counts - np.sum(np.convolve(counts, np.full(13, 1 / 13)) ** 2))

    if np.ptp(x) < 22:  # a short word has no direction to speak of
        return 0.0
    coarse = max(np.radians(np.arange(-45, 46, 3)), key=sharpness)
    best = max(coarse + np.radians((-2, -1, 0, 1, 2)), key=sharpness)
    return float(best) if sharpness(best) > (1.15 + abs(best)) * sharpness(0) else 0.0
