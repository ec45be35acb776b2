"""Turn what the search knows about a word into the probability that it is right."""

import math
from typing import NamedTuple


class Evidence(NamedTuple):
    odds: float
    """The log odds of the word against the other candidates."""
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


# A logistic regression. `python -m benchmarks.calibration --fit` finds these numbers.
_WEIGHTS = Evidence(
    odds=0.388,
    fit=0.392,
    worst_fit=0.023,
    borders=0.359,
    expectedness=0.578,
    length=-0.145,
    signs=-1.15,
)
_BIAS = 1.842


def confidence(evidence: Evidence) -> float:
    logit = _BIAS + sum(weight * value for weight, value in zip(_WEIGHTS, evidence, strict=True))
    return 1 / (1 + math.exp(-max(logit, -30)))
