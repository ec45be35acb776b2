"""Rank hypotheses for the same frames: under every reader, and under the language."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkread.alphabet import SPACE, Labels
from inkread.compiled import compiled
from inkread.decoding.ctc import log_likelihoods
from inkread.decoding.search import Beam
from inkread.ink import Floats, Indices, Singles
from inkread.language.model import ROW, Mixture, score


class NBest(NamedTuple):
    """Each list has one entry a hypothesis, best first."""

    texts: list[bytes]
    """The labels, as bytes: see `labels_of`."""
    by_reader: list[list[float]]
    shapes: list[float]
    """The readers' log likelihoods, averaged."""
    language: list[float]
    totals: list[float]


def labels_of(text: bytes) -> Labels:
    """Hypotheses are kept as bytes, which are quick to join, compare and put in a set."""
    return np.frombuffer(bytearray(text), dtype=np.int32)


def joined(texts: Sequence[bytes]) -> tuple[Labels, Indices]:
    """All the labels, and where each text ends among them."""
    return labels_of(b"".join(texts)), np.array([len(text) // 4 for text in texts]).cumsum()


def shares(totals: Sequence[float]) -> list[float]:
    """Log scores as probabilities that sum to one."""
    best = max(totals)
    odds = [math.exp(total - best) for total in totals]
    whole = sum(odds)
    return [part / whole for part in odds]


def ranked(
    texts: Sequence[bytes],
    frames: Sequence[Singles],
    trust: Sequence[float],
    mixture: Mixture,
    beam: Beam,
    before: Floats,
    after: bytes = b"",
) -> NBest:
    """`before` is the language's row for the text so far, and `after` the text that follows."""
    texts = list(dict.fromkeys(texts))
    labels, stops = joined(texts)
    by_reader = [log_likelihoods(part, labels, stops).tolist() for part in frames]
    spoken, priors = np.empty((2, len(texts)))
    _score_language(
        mixture, beam, before, labels, stops, labels_of(after), np.empty(ROW), spoken, priors
    )

    weights = [share / sum(trust) for share in trust]
    rows = []
    for text, logs, language, prior in zip(
        texts, zip(*by_reader, strict=True), spoken.tolist(), priors.tolist(), strict=True
    ):
        # A reader with too few frames for a text counts against it, but has no veto.
        bounded = [max(log, -30.0 - 2.5 * len(text)) for log in logs]
        shapes = sum(map(float.__mul__, weights, bounded))
        clear = beam.clarity_bonus * math.exp(shapes / 2)
        rows.append((text, bounded, shapes, language, shapes + prior + clear))
    rows.sort(key=lambda row: -row[-1])
    return NBest(*map(list, zip(*rows, strict=True)))


@compiled
def _score_language(
    mixture: Mixture,
    beam: Beam,
    before: Floats,
    labels: Labels,
    stops: Indices,
    after: Labels,
    row: Floats,
    spoken: Floats,
    priors: Floats,
) -> None:
    start = 0
    for at in range(len(stops)):
        text = labels[start : stops[at]]
        spoken[at] = score(mixture, before, text, len(after) == 0, row) + score(
            mixture, row, after, True, row
        )
        priors[at] = beam.language_weight * spoken[at]
        for label in text:
            priors[at] += beam.space_bonus if label == SPACE else beam.character_bonus
        start = stops[at]
