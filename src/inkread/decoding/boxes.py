"""Forms with one character in each box."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkread.alphabet import BLANK, SPACE
from inkread.decoding.ctc import log_likelihoods
from inkread.ink import Singles
from inkread.readers.network import Scores


def one_character(probabilities: Singles) -> Singles:
    """The probability of each label, given that the frames show exactly one character."""
    probabilities = probabilities.copy()
    probabilities[:, BLANK] += probabilities[:, SPACE]
    labels = np.arange(probabilities.shape[1], dtype=np.int32)
    logs = log_likelihoods(probabilities, labels, np.arange(1, len(labels) + 1))
    logs[[BLANK, SPACE]] = -np.inf
    chances = np.exp(logs - logs.max())
    return (chances / chances.sum()).astype(np.float32)


def boxed(scores: Scores, characters: Sequence[Singles], spaces_after: Sequence[bool]) -> Scores:
    """Scores that allow one character a box, and a space only where a box was left empty."""
    blank, space = np.eye(len(characters[0]), dtype=np.float32)[[BLANK, SPACE]]
    frames = [
        frame
        for character, spaced in zip(characters, spaces_after, strict=True)
        for frame in (character, space if spaced else blank)
    ]
    return replace(scores, probabilities=np.array(frames), features=None, unadapted=None)
