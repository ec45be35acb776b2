"""Turn what the search knows about a word into the probability that it is right."""

import math
from collections.abc import Mapping
from typing import NamedTuple


class Evidence(NamedTuple):
    odds: float
    """The log odds of the word against the other hypotheses."""
    fit: float
    """The readers' log likelihood of the word, for each character."""
    worst_fit: float
    """The same for the reader that likes the word least."""
    borders: float
    """The log probability that spaces stand at the word's ends."""
    expectedness: float
    """The language's log probability of the word, for each character."""
    length: float
    """The log of the number of characters."""
    signs: float
    """1 if the word has punctuation."""


def confidence(evidence: Evidence, calibration: Mapping[str, float]) -> float:
    """By a network's logistic regression, which `python -m benchmarks.calibration --fit` finds."""
    terms = (
        calibration[name] * value for name, value in zip(Evidence._fields, evidence, strict=True)
    )
    return 1 / (1 + math.exp(-max(calibration["bias"] + sum(terms), -30)))
