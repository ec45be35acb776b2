"""How much each voice counts. `python -m benchmarks.tuning` chooses the numbers on the dev sets."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    language: float
    character_bonus: float
    space_bonus: float
    clarity_bonus: float
    second_reader: float
    """Against 1 for the first, where both are equally sure of the line."""
    self_assurance: float
    """How fast a reader's say grows with how sure it is of the line."""
    beam: tuple[int, float, float]
    """The size, depth and least probability of the search's `Beam`."""
    large_model: float
    witness: float
    """What a word gains, in natural log units, if TrOCR reads it too."""
    sure: float = 0.95
    """No second reader is asked once the best text has this share of the votes."""
    word_network: float = 0.5


FOR_INK = Weights(
    language=0.92,
    character_bonus=3.0,
    space_bonus=0.2,
    clarity_bonus=3.5,
    second_reader=0.65,
    self_assurance=5.0,
    beam=(64, 10.2, 1.5e-4),
    large_model=0.7,
    witness=2.8,
)
# A picture's readers are less sure, and so slow that a wider search adds little to their time.
FOR_PICTURES = Weights(
    language=0.86,
    character_bonus=2.9,
    space_bonus=0.4,
    clarity_bonus=3.0,
    second_reader=1.0,
    self_assurance=2.0,
    beam=(80, 14.0, 3e-5),
    large_model=0.4,
    witness=4.0,
)
