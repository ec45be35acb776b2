"""What one sample has to teach: the frames in which a reader should have seen each character."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from inkread.alphabet import BLANK, LABEL_COUNT, SPACE, can_spell, decode, encode
from inkread.decoding.ctc import align, best_path
from inkread.errors import InkreadError
from inkread.ink import Indices, Ink, Singles
from inkread.readers.levelling import varied
from inkread.readers.network import Scores
from inkread.readers.team import Team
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


def frame_type(features: int) -> np.dtype:
    return np.dtype(
        [
            ("reader", "u1"),
            ("character", "<u4"),
            ("loss", "<f2"),
            ("strangeness", "<f2"),  # the loss if either case would do
            ("logs", "u1", LABEL_COUNT),
            ("features", "i1", features),
        ]
    )


def foreign_characters(texts: Iterable[str]) -> str:
    """Those that the alphabet lacks, in a fixed order."""
    return "".join(sorted(c for c in set("".join(texts)) if not can_spell(c)))


def something_written(probabilities: Singles) -> Singles:
    return (1 - probabilities[:, [BLANK, SPACE]].sum(axis=1, keepdims=True)).clip(0)


def place_text(scores: Scores, text: str) -> Indices:
    """The first and last frame of each character, even of one that the reader does not know."""
    foreign, written = foreign_characters([text]), something_written(scores.probabilities)
    probabilities = np.hstack([scores.probabilities, written.repeat(len(foreign), axis=1)])
    probabilities[:, SPACE + 1 :] += 0.003 * written
    return align(probabilities, encode(text, foreign))


def study(team: Team, writing: Ink | Grey, text: str, *, check: bool = False) -> Lesson:
    """With `check`, a text that cannot belong to the writing is refused."""
    opinions = team.own_opinions(writing)
    parts = [_frames(scores, text) for scores in opinions]
    misread = decode(best_path(opinions[0].probabilities)).strip()
    if check:
        _refuse_if_unfit(text, misread, opinions)
    surprise = float(parts[0]["loss"].max(initial=0))
    if surprise > _STRANGE and isinstance(writing, Ink):
        # One look at a new form is little to go by, so it is also seen slanted and stretched.
        looks = [_frames(s, text) for line in varied(writing) for s in team.own_opinions(line)]
        parts += [frames[frames["loss"] > 1] for frames in looks]
    return Lesson(np.concatenate(parts), misread, surprise)


def _frames(scores: Scores, text: str) -> np.ndarray:
    assert scores.features is not None
    probabilities = scores.probabilities
    frames = np.zeros(len(probabilities), frame_type(scores.features.shape[1]))
    right, either = probabilities[:, BLANK].copy(), np.ones(len(probabilities))
    for character, (first, last) in zip(text, place_text(scores, text).tolist(), strict=True):
        own = probabilities[first : last + 1]
        if not can_spell(character):
            right[first : last + 1] = either[first : last + 1] = 0
        elif character.isalnum() or character == " " or own[:, BLANK].min() < 0.8:
            label, other = encode(character + character.swapcase()[0])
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
    problem = None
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
            at for at, character in enumerate(text) if character != " " and can_spell(character)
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
    return [
        can_spell(character)
        and scores.probabilities[
            first : last + 1, encode(character + character.swapcase()[0])
        ].max()
        > 0.02
        for character, (first, last) in zip(text, place_text(scores, text).tolist(), strict=True)
    ]
