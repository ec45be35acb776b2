"""What one sample has to teach: the frames in which a reader should have seen each character."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from inkread.alphabet import BLANK, SPACE
from inkread.decoding.ctc import align, best_path
from inkread.errors import InkreadError
from inkread.ink import Indices, Ink, Singles
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import varied
from inkread.readers.network import Scores
from inkread.sheet import Grey

FLOOR = 1e-5
"""Added to a reader's probabilities, so that a lesson can lift any letter."""
FEATURE_SCALE, LOG_SCALE = 20.0, -20.0
READERS = ("pen", "picture")

_STRANGE = 4.0


class Lesson(NamedTuple):
    frames: np.ndarray
    """Records of `frame_type`."""
    misread: str = ""
    surprise: float = 0.0


def frame_type(labels: int, features: int) -> np.dtype:
    return np.dtype(
        [
            ("reader", "u1"),
            ("character", "<u4"),
            ("loss", "<f2"),
            ("strangeness", "<f2"),  # the loss if either case would do
            ("logs", "u1", labels),
            ("features", "i1", features),
        ]
    )


def something_written(probabilities: Singles) -> Singles:
    return (1 - probabilities[:, [BLANK, SPACE]].sum(axis=1, keepdims=True)).clip(0)


def place_text(scores: Scores, text: str) -> Indices:
    """The first and last frame of each character, even of one that the reader does not know."""
    alphabet, written = scores.alphabet.extended(text), something_written(scores.probabilities)
    foreign = written.repeat(len(alphabet) - len(scores.alphabet), axis=1)
    probabilities = np.hstack([scores.probabilities, foreign])
    probabilities[:, SPACE + 1 :] += 0.003 * written
    return align(probabilities, alphabet.encode(text))


def study(readers: Ensemble, writing: Ink | Grey, text: str, *, check: bool = False) -> Lesson:
    """With `check`, a text that cannot belong to the writing is refused."""
    opinions = list(readers.own_opinions(writing))
    parts = [_frames(scores, text) for scores in opinions]
    misread = readers.alphabet.decode(best_path(opinions[0].probabilities)).strip()
    if check:
        _refuse_if_unfit(text, misread, opinions)
    surprise = float(parts[0]["loss"].max(initial=0))
    if surprise > _STRANGE and isinstance(writing, Ink):
        # One look at a new form is little to go by, so it is also seen slanted and stretched.
        looks = [_frames(s, text) for line in varied(writing) for s in readers.own_opinions(line)]
        parts += [frames[frames["loss"] > 1] for frames in looks]
    return Lesson(np.concatenate(parts), misread, surprise)


def _frames(scores: Scores, text: str) -> np.ndarray:
    assert scores.features is not None
    probabilities, alphabet = scores.probabilities, scores.alphabet
    frames = np.zeros(len(probabilities), frame_type(len(alphabet), scores.features.shape[1]))
    right, either = probabilities[:, BLANK].copy(), np.ones(len(probabilities))
    for character, (first, last) in zip(text, place_text(scores, text).tolist(), strict=True):
        own = probabilities[first : last + 1]
        if not alphabet.can_spell(character):
            right[first : last + 1] = either[first : last + 1] = 0
        elif character.isalnum() or character == " " or own[:, BLANK].min() < 0.8:
            label, other = alphabet.encode(character + alphabet.other_case(character))
            right[first : last + 1], either[first : last + 1] = (
                own[:, label],
                own[:, label] + own[:, other],
            )
        else:  # a full stop that was typed but not written would come to end every word
            continue
        frames["character"][first : last + 1] = ord(character)
    frames["strangeness"] = -np.log(either + FLOOR)
    frames["reader"], frames["loss"] = READERS.index(scores.reader), -np.log(right + FLOOR)
    frames["logs"] = (np.log(probabilities + FLOOR) * LOG_SCALE).round().clip(0, 255)
    frames["features"] = (scores.features * FEATURE_SCALE).round().clip(-127, 127)
    return frames[(frames["character"] > 0) | (frames["loss"] > 0.02)]


def _refuse_if_unfit(text: str, misread: str, opinions: list[Scores]) -> None:
    problem, alphabet = None, opinions[0].alphabet
    written, seen = len(text.replace(" ", "")), len(misread.replace(" ", ""))
    if (
        len(text) > 0.8 * max(len(scores.probabilities) for scores in opinions)
        or written > 2 * seen + 3
    ):
        problem = "it is too long for the writing"
    elif seen > 2 * written + 3:
        problem = "it is too short for the writing"
    else:
        known = [
            at
            for at, character in enumerate(text)
            if character != " " and alphabet.can_spell(character)
        ]
        fitting = max(sum(_fits(scores, text)[at] for at in known) for scores in opinions)
        # A few characters may be in a form of the user's own, which is what there is to learn.
        if len(known) - fitting > max(2, math.floor(0.5 * len(known))):
            problem = "most of its characters are nowhere in the writing"
    if problem:
        raise InkreadError(
            f"{text[:80]!r} was not learned: {problem}, which looks like {misread[:80]!r}"
        )


def _fits(scores: Scores, text: str) -> list[bool]:
    alphabet = scores.alphabet
    return [
        alphabet.can_spell(c)
        and scores.probabilities[
            first : last + 1, alphabet.encode(c + alphabet.other_case(c))
        ].max()
        > 0.02
        for c, (first, last) in zip(text, place_text(scores, text).tolist(), strict=True)
    ]
