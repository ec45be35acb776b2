"""A nearest-prototype classifier, in a space whitened as far as the samples allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkread.ink import Floats, Ink, rotation
from inkread.symbols.shape_features import direction_map, normalised, path_vector

_CELLS = 6
_SAME_FORM = 0.93
"""A sample this like a prototype of its symbol is averaged into it; others start new ones."""
_SHRINKAGE = 6.0
# How one writer's attempts at a shape differ. They stand in for the samples that are missing.
_VARIATIONS = [
    *(rotation(angle) for angle in (-0.2, 0.2)),
    *(np.array([[1, 0], [shear, 1]]) for shear in (-0.2, 0.2)),
    *(np.diag([width, 1]) for width in (0.75, 1.33)),
]


def describe(ink: Ink, *, ordered: bool) -> Floats:
    """A vector of length 1."""
    shape = normalised(ink)
    if not ordered:
        return direction_map(shape, _CELLS, directed=False)
    return np.append(0.7 * direction_map(shape, _CELLS, directed=True), 0.714 * path_vector(shape))


def with_variations(ink: Ink, *, ordered: bool) -> Floats:
    """The vector of the ink, and below it those of its variations."""
    moved = ink.points - ink.points[0]
    return np.array(
        [describe(ink.moved(moved @ turn), ordered=ordered) for turn in (np.eye(2), *_VARIATIONS)]
    )


def forms(vectors: Sequence[Floats], likeness: float = _SAME_FORM) -> list[list[int]]:
    """Cluster in one pass. Each cluster's prototype is the running average of its members."""
    members: list[list[int]] = []
    means = np.empty((len(vectors), len(vectors[0])))
    for at, vector in enumerate(vectors):
        known = means[: len(members)]
        alike = known @ vector / (np.linalg.norm(known, axis=1) + 1e-12)
        if members and alike.max() >= likeness:
            members[best := int(alike.argmax())].append(at)
            means[best] += (vector - means[best]) / len(members[best])
        else:
            means[len(members)] = vector
            members.append([at])
    return members


@dataclass(frozen=True, slots=True)
class Prototypes:
    labels: Sequence[str]
    """One for each prototype."""
    plain: Floats
    """With the shape (prototypes, variations, features)."""
    whitening: Floats
    white: Floats

    @classmethod
    def of(cls, samples: dict[str, list[Floats]]) -> Prototypes:
        """From the result of `with_variations` for each sample of each label."""
        labels, means, spreads = [], [], []
        for label, varied in samples.items():
            for members in forms([rows[0] for rows in varied]):
                labels.append(label)
                means.append(np.mean([varied[at] for at in members], axis=0))
            rows = np.vstack(varied)
            spreads.append(rows - rows.mean(axis=0))
        spread, plain = np.vstack(spreads), np.array(means)
        scatter = spread.T @ spread
        scatter /= np.trace(scatter) / len(scatter) + 1e-12
        whitening = np.linalg.inv(np.linalg.cholesky(scatter + _SHRINKAGE * np.eye(len(scatter)))).T
        return cls(labels, _unit(plain), whitening, _unit(plain @ whitening))

    def likeness(self, vector: Floats) -> tuple[Floats, Floats]:
        """To each prototype: once to choose among them, once to judge the choice."""
        white = self.white @ _unit(vector @ self.whitening)
        return white.max(axis=1), (self.plain @ vector).max(axis=1)


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
