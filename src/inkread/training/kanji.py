"""Make the Japanese model from one or two model samples of each character."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import gauss, uniform

import numpy as np

from inkread.formats.corpus import Sample
from inkread.ink import Floats, Ink
from inkread.symbols.japanese import describe

_DIMENSIONS = 200
_SMALL_KANA = "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶー"


def train_japanese(
    samples: Sequence[Sample], frequencies: Mapping[str, float], path: Path, variants: int = 20
) -> None:
    """`frequencies` of words give common characters a slight lead over their rare look-alikes."""
    random.seed(0)
    np.random.seed(0)
    usable = [
        (s.text, s.writing)
        for s in samples
        if len(s.text) == 1 and s.text > "\u3000" and isinstance(s.writing, Ink)
    ]
    means, scatter = [], 0.0
    for _, ink in usable:
        even = _resampled(ink)
        vectors = np.array([describe(_distorted(even)) for _ in range(variants)], dtype=np.float32)
        means.append(vectors.mean(axis=0))
        scatter += (vectors - means[-1]).T @ (vectors - means[-1]) / (variants * len(usable))
    labels, table = [text for text, _ in usable], np.array(means, dtype=np.float64)

    # Where two sources drew the same character, they differ as real writers do.
    first = {text: at for at, text in reversed(list(enumerate(labels)))}
    pairs = np.array(
        [(at, first[text]) for at, text in enumerate(labels) if first[text] != at], dtype=np.int64
    ).reshape(-1, 2)
    differences = table[pairs[:, 0]] - table[pairs[:, 1]]
    within = scatter + differences.T @ differences / max(len(pairs), 1)
    within += 0.3 * np.trace(within) / len(within) * np.eye(len(within))
    whitening, centre = np.linalg.inv(np.linalg.cholesky(within)).T, table.mean(axis=0)
    white = (table - centre) @ whitening
    projection = whitening @ np.linalg.eigh(white.T @ white)[1][:, ::-1][:, :_DIMENSIONS]
    projected = (table - centre) @ projection

    use: dict[str, float] = defaultdict(float)
    for word, frequency in frequencies.items():
        for character in word:
            use[character] += frequency
    priors = [
        0.006 * np.log(use[text] * 1e4 + 1e-3) - 0.02 * (text in _SMALL_KANA) for text in labels
    ]
    np.savez_compressed(
        path,
        labels=np.array(labels),
        centre=centre.astype(np.float32),
        projection=projection.astype(np.float16),
        means=np.round(127 * projected / np.abs(projected).max(axis=1, keepdims=True)).astype(
            np.int8
        ),
        priors=np.array(priors, dtype=np.float16),
    )


def _resampled(ink: Ink) -> Ink:
    """In a box of side 1, with points close enough for a stroke to bend."""
    strokes = []
    for stroke in ink.moved(
        (ink.points - ink.points.mean(axis=0)) / (np.ptp(ink.points, axis=0).max() or 1)
    ):
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        steps = np.linspace(0, along[-1], int(along[-1] / 0.06) + 2)
        strokes.append(np.column_stack([np.interp(steps, along, axis) for axis in stroke.T]))
    return Ink.of(strokes)


def _distorted(ink: Ink) -> Ink:
    def per_stroke(values: Floats) -> Floats:
        return values.repeat(ink.counts, axis=0)

    middles = per_stroke(np.add.reduceat(ink.points, ink.starts[:-1]) / ink.counts[:, None])
    arms = ink.points - middles
    size, turn, shift = np.split(
        per_stroke(np.random.normal(0, (0.13, 0.09, 0.02, 0.02), (len(ink), 4))), [1, 2], axis=1
    )
    points = middles + arms * (1 + size) + arms[:, ::-1] * (1, -1) * turn + shift
    points += np.sin(
        points @ np.random.normal(0, 4, (2, 4)) + np.random.uniform(0, 6.3, 4)
    ) @ np.random.normal(0, 0.022, (4, 2))
    shape = ink.moved(
        points @ np.array([[uniform(0.8, 1.25), gauss(0.03, 0.09)], [gauss(0, 0.1), 1]])
    )

    # The features ignore the order of strokes, but it decides which ones a hasty pen joins.
    if random.random() < 0.1:
        shape = shape.take(np.argsort(np.arange(len(ink)) + np.random.normal(0, 1, len(ink))))
    if random.random() < 0.15:
        shape = Ink.of([stroke[::-1] if random.random() < 0.2 else stroke for stroke in shape])
    inner = shape.starts[1:-1]
    hops = np.hypot(*(shape.points[inner] - shape.points[inner - 1]).T)
    joined = (hops < 0.35) & (np.random.random(len(inner)) < random.choice((0, 0, 0.15, 0.5)))
    return Ink(shape.points, np.concatenate([[0], inner[~joined], shape.starts[-1:]]))
