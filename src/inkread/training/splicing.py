"""New words from parts of written ones, so that the readers learn letters and not word lists."""

from __future__ import annotations

import random

import numpy as np

from inkread.decoding.segments import part_of
from inkread.ink import Ink
from inkread.training.hands import Piece

_WORST_STEP = 0.3  # between the heights of two ends that are to be joined, in x-heights


def spliced(first: Piece, second: Piece) -> Piece:
    """The start of one word and the end of another, changing over after a letter that both have.

    Where the pen leaves no such letter alike in both, this is just the first word.
    """
    if first.owner is None or second.owner is None:
        return first
    shared = [
        (i, j)
        for i, letter in enumerate(first.text[:-1])
        for j, other in enumerate(second.text[:-1])
        if letter == other
    ]
    if not shared:
        return first
    i, j = random.choice(shared)
    leave, enter = int((first.owner > i).argmax()), int((second.owner > j).argmax())
    shift = first.ink.points[leave - 1] - second.ink.points[enter - 1]
    if not leave or not enter or abs(shift[1]) > _WORST_STEP:
        return first

    head, tail = np.arange(leave), np.flatnonzero(second.owner > j)
    late = np.flatnonzero(first.owner <= i)[leave:]  # dots and bars
    moved = second.ink.points[tail] + shift
    moved[:, 1] -= shift[1] * np.minimum(np.arange(len(tail)) / 12, 1)
    own, other = first.ink.stroke_of_point(), second.ink.stroke_of_point()
    strokes = np.concatenate(
        [own[head], other[tail] - other[enter - 1] + own[leave - 1], -1 - own[late]]
    )
    ink = Ink(
        np.vstack([first.ink.points[head], moved, first.ink.points[late]]),
        np.concatenate([[0], np.flatnonzero(np.diff(strokes)) + 1, [len(strokes)]]),
    )
    owner = np.concatenate([first.owner[head], second.owner[tail] + i - j, first.owner[late]])
    return Piece.of(first.text[: i + 1] + second.text[j + 1 :], ink, owner)


def without_first_letter(word: Piece) -> Piece:
    assert word.owner is not None
    rest = part_of(word.ink, word.owner, 1, len(word.text))
    return Piece.of(word.text[1:], rest, word.owner[word.owner > 0] - 1)
