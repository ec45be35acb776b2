"""Bend the readers' scores towards one hand.

Each reader gets a memory of frames from the user's samples. A new frame's logits move by the sum
of the remembered frames' corrections, each weighed by how alike the two frames' features are. The
corrections are those of kernel logistic regression, held near zero, and so near the shipped layer.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkread.alphabet import BLANK, Alphabet, Labels
from inkread.ink import Indices, Singles
from inkread.language.building import Recipe, build
from inkread.language.model import LINE_CAPITALS
from inkread.language.pack import Pack
from inkread.language.tokens import WORD
from inkread.personal.lessons import (
    FEATURE_SCALE,
    FLOOR,
    LOG_SCALE,
    READERS,
    something_written,
)
from inkread.readers.network import Scores

_MOST_FRAMES = 600
_SHARPNESS = 2.5
_PULL = 30.0
"""The most that one frame can move a logit, which also bounds the harm of a wrong correction."""
_DOUBTED_PULL, _CONFIRMED_PULL = 6.0, 150.0
"""The same where the reader saw nothing like the character. Once, that may be a wrong correction;
in two samples, it is a form of the user's own."""
_FEW_CHARACTERS, _LEAST_SAY = 1200, 0.6
"""Beyond so many, the memory holds little but a profile's hardest frames. They do not speak for the
many that were read well, so its corrections shrink, down to this share."""
_STEPS = 24
_OWN_WORDS = Recipe(character_order=4, word_order=2)
_MOST_CHARACTERS = 80_000


@dataclass(frozen=True, slots=True)
class _Memory:
    centre: Singles
    keys: Singles
    labels: Indices
    """The labels whose logits it moves."""
    corrections: Singles

    @classmethod
    def fit(cls, frames: np.ndarray, alphabet: Alphabet, confirmed: Labels, say: float) -> _Memory:
        frames = frames[_most_telling(frames)]
        features = frames["features"].astype(np.float32) / np.float32(FEATURE_SCALE)
        centre = features.sum(axis=0) / np.float32(len(features) + 20)
        keys = _unit(features - centre)
        spelled = "".join(map(chr, frames["character"].clip(1).tolist())).replace("\1", " ")
        targets = np.where(frames["character"] > 0, alphabet.encode(spelled), BLANK)
        logs = frames["logs"].astype(np.float32) / np.float32(LOG_SCALE)
        logs = np.pad(logs, ((0, 0), (0, len(alphabet.taught))), constant_values=np.log(FLOOR))
        labels = np.union1d(targets, np.flatnonzero(logs.max(axis=0) > -3))

        kernel, wanted = _kernel(keys, keys), (targets[:, None] == labels).astype(np.float32)
        misses = np.where(np.isin(targets, confirmed), _CONFIRMED_PULL, _DOUBTED_PULL)
        pull = np.where(_is_strange(frames), misses, _PULL).astype(np.float32)[:, None]
        logs, corrections = logs[:, labels], np.zeros_like(wanted)
        for step in range(_STEPS):
            now = _softmax(logs + kernel @ corrections)
            if step % 2 == 0:  # a bound on the curvature, which keeps the steps from overshooting
                stiffness = kernel @ (2 * now * (1 - now) + 0.2 * np.abs(wanted - now)) + 0.25
            corrections += (pull * (wanted - now) - corrections) / (1 + pull * stiffness)
        used = np.abs(corrections).max(axis=1) > 0.02
        corrections[:, labels <= len(alphabet.characters)] *= (
            say  # taught characters have no other voice
        )
        return cls(centre, keys[used], labels, corrections[used])

    def adapt(self, probabilities: Singles, features: Singles) -> Singles:
        shifts = _kernel(_unit(features - self.centre), self.keys) @ self.corrections
        moved = probabilities.copy()
        moved[:, self.labels] = (moved[:, self.labels] + FLOOR) * np.exp(shifts.clip(-30, 30))
        return moved / moved.sum(axis=1, keepdims=True)


class Adaptation:
    def __init__(
        self, texts: Sequence[str], lessons: Sequence[np.ndarray], alphabet: Alphabet
    ) -> None:
        """From all confirmed texts and the frames of some samples, both oldest first."""
        self.alphabet = alphabet.extended("".join(texts))
        """The readers', with the characters that only the user has taught."""
        taught = self.alphabet.taught
        frames = np.concatenate(lessons)
        sample = np.repeat(np.arange(len(lessons)), [len(lesson) for lesson in lessons])
        strange = np.unique(
            np.column_stack([frames["character"], sample])[_is_strange(frames)], axis=0
        )
        characters, samples = np.unique(strange[:, 0], return_counts=True)
        self._strange = self.alphabet.encode(
            "".join(map(chr, characters[samples > 1].tolist())) + taught
        )
        say = float(np.clip(np.sqrt(_FEW_CHARACTERS / sum(map(len, texts))), _LEAST_SAY, 1))
        self._memories = {
            reader: _Memory.fit(own, self.alphabet, self._strange, say)
            for number, reader in enumerate(READERS)
            if len(own := frames[frames["reader"] == number])
        }
        recent = "\n".join(texts)[-_MOST_CHARACTERS:]
        plain = recent.translate(dict.fromkeys(map(ord, taught), " "))
        self.pack = Pack.of(build(plain.split("\n"), _OWN_WORDS)) if WORD.search(plain) else None
        """The user's own words and n-grams."""
        openings = [text[0].isupper() for text in texts if text[0].isalpha()]
        self.line_capitals = (sum(openings) + 5 * LINE_CAPITALS) / (len(openings) + 5)
        """How often the user starts a line with a capital."""

    def adapt(self, scores: Scores) -> Scores:
        scores = scores.widened(self.alphabet)
        probabilities = scores.probabilities
        if scores.reader in self._memories and scores.features is not None:
            adapted = self._memories[scores.reader].adapt(probabilities, scores.features)
            return replace(scores, probabilities=adapted, unadapted=probabilities)
        if len(self._strange):  # a reader that cannot learn must not veto what the others have
            probabilities = probabilities.copy()
            probabilities[:, self._strange] += 0.02 * something_written(probabilities)
        return replace(scores, probabilities=probabilities)


def _is_strange(frames: np.ndarray) -> np.ndarray:
    return (frames["strangeness"] > 5) & (frames["character"] > ord(" "))


def _most_telling(frames: np.ndarray) -> Indices:
    """For each character in turn, its latest frames: those that were misread before the others."""
    easy = frames["loss"] < 0.1
    order = np.lexsort((-np.arange(len(frames)), easy, frames["character"]))
    characters = frames["character"][order]
    rank = np.arange(len(order)) - np.searchsorted(characters, characters)
    rank = rank / np.where(characters == 0, 8, 1) * np.where(easy[order], 3, 1)
    return np.sort(order[np.argsort(rank, kind="stable")[:_MOST_FRAMES]])


def _kernel(first: Singles, second: Singles) -> Singles:
    return np.exp(np.float32(_SHARPNESS) * (first @ second.T - 1))


def _unit(vectors: Singles) -> Singles:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-6))


def _softmax(logits: Singles) -> Singles:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
