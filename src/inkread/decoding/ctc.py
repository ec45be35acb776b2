"""How well a given text fits a reader's scores, and where its characters fall."""

import math

import numpy as np
from numpy.typing import NDArray

from inkread.alphabet import BLANK, Labels
from inkread.compiled import compiled
from inkread.ink import Floats, Indices, Singles

FLOOR = 1e-7
"""Added to every probability: no reader is sure enough to rule a letter out altogether."""
IMPOSSIBLE = -1e9
"""The log likelihood of a text that needs more frames than there are."""

_BAND = 1024
"""The most states that are followed at once, so that a text costs in proportion to its length."""
_NO_MOVES = np.empty((0, 0), dtype=np.int8)


def best_path(probabilities: Singles) -> Labels:
    """The likeliest label of each frame, with repeats and blanks removed."""
    labels = probabilities.argmax(axis=1).astype(np.int32)
    keep = labels != BLANK
    keep[1:] &= labels[1:] != labels[:-1]
    return labels[keep]


def log_likelihoods(probabilities: Singles, labels: Labels, stops: Indices) -> Floats:
    """For each text, the log of the summed probability of all its alignments.

    The texts stand one after another in `labels`, and end at `stops`.
    """
    logs = np.empty(len(stops))
    _forward_each(probabilities, labels, stops, np.empty(2 * len(labels) + 1), _NO_MOVES, logs)
    return logs


def log_likelihood(probabilities: Singles, labels: Labels) -> float:
    return float(log_likelihoods(probabilities, labels, np.array([len(labels)]))[0])


def align(probabilities: Singles, labels: Labels) -> Indices:
    """The first and last frame of each character in the likeliest alignment.

    A text that is too long for the frames is spread over them evenly.
    """
    states = 2 * len(labels) + 1
    moves = np.empty((len(probabilities), min(states, _BAND)), dtype=np.int8)
    work = np.empty(states)
    frames = (np.arange(len(labels)) * len(probabilities) // max(len(labels), 1))[:, None].repeat(
        2, axis=1
    )
    if len(labels) and _forward(probabilities, labels, work, moves) > IMPOSSIBLE:
        _trace(moves, states - 1 - int(work[-2] > work[-1]), frames)
    return frames


@compiled
def _forward_each(
    probabilities: Singles,
    labels: Labels,
    stops: Indices,
    work: Floats,
    no_moves: NDArray[np.int8],
    logs: Floats,
) -> None:
    for at in range(len(stops)):
        logs[at] = _forward(
            probabilities, labels[stops[at - 1] if at else 0 : stops[at]], work, no_moves
        )


@compiled
def _forward(
    probabilities: Singles, labels: Labels, work: Floats, moves: NDArray[np.int8]
) -> float:
    """Sum over alignments or, given room for `moves`, take the best and record it.

    Odd states are the labels and even ones the blanks around them. Probabilities are rescaled in
    each frame, which is ten times as fast as adding logarithms.
    """
    states, tracing = 2 * len(labels) + 1, len(moves) > 0
    needed = len(labels)
    for i in range(1, len(labels)):
        needed += labels[i] == labels[i - 1]
    if needed > len(probabilities):
        return IMPOSSIBLE
    for state in range(states):
        work[state] = 0.0
    work[0], total, scale, least, low, high = 1.0, 0.0, 1.0, 0, 0, 0
    for frame in range(len(probabilities)):
        # States from which the rest of the text no longer fits are given up.
        while needed > len(probabilities) - frame - 1:
            least += 1
            at = least // 2
            repeats = least % 2 == 0 and at < len(labels) and labels[at] == labels[at - 1]
            needed -= 1 if least % 2 or repeats else 0
        first, low = low, max(low, least)
        high = min(high + 2, states - 1)
        most = 0.0
        for state in range(high, low - 1, -1):
            label = labels[state // 2] if state % 2 else BLANK
            stay = work[state]
            step = work[state - 1] if state > 0 else 0.0
            skips = state % 2 == 1 and state > 1 and label != labels[state // 2 - 1]
            skip = work[state - 2] if skips else 0.0
            mass = stay + step + skip
            if tracing:
                mass = max(stay, step, skip)
                moves[frame, state % _BAND] = 0 if mass == stay else 1 if mass == step else 2
            mass *= scale * (probabilities[frame, label] + FLOOR)
            work[state] = mass if mass > 1e-250 else 0.0
            most = max(most, mass)
        for state in range(first, low):
            work[state] = 0.0
        if most <= 1e-250:
            return IMPOSSIBLE
        scale = 1 / most
        total += math.log(most)
        while work[low] == 0 or work[high] == 0 or high - low + 2 >= _BAND:
            if work[low] <= work[high]:
                work[low] = 0.0
                low += 1
            else:
                work[high] = 0.0
                high -= 1
    return total + math.log(scale * (work[states - 1] + (work[states - 2] if states > 1 else 0.0)))


@compiled
def _trace(moves: NDArray[np.int8], state: int, frames: Indices) -> None:
    seen = -1
    for frame in range(len(moves) - 1, -1, -1):
        if state % 2:
            frames[state // 2, 0] = frame
            if state != seen:
                frames[state // 2, 1] = frame
        seen = state
        state -= int(moves[frame, state % _BAND])
