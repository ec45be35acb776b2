"""Kana and kanji, one at a time: class means in a space found by linear discriminant analysis."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from inkread.ink import Floats, Ink, Singles
from inkread.model_files import SHIPPED_MODELS
from inkread.symbols.shape_features import direction_map, normalised

MODEL = SHIPPED_MODELS / "japanese.npz"


def describe(ink: Ink) -> Floats:
    return direction_map(normalised(ink, stretch=0.8), 9, directed=True)


@dataclass(frozen=True, slots=True)
class Characters:
    labels: list[str]
    """One for each mean. A character may have several."""
    centre: Singles
    projection: Singles
    means: Singles
    """Of length 1."""
    priors: Singles
    """What each mean's likeness gains because its character is common."""

    def project(self, ink: Ink) -> Singles:
        vector = (describe(ink).astype(np.float32) - self.centre) @ self.projection
        return vector / (np.linalg.norm(vector) + np.float32(1e-12))


@cache
def characters() -> Characters:
    with np.load(MODEL) as arrays:
        centre, projection, means, priors = (
            arrays[name].astype(np.float32) for name in ("centre", "projection", "means", "priors")
        )
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return Characters(arrays["labels"].tolist(), centre, projection, means, priors)
