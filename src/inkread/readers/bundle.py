"""What a network's file says of itself, so that no code has to know which network it is."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from inkread import first_release
from inkread.alphabet import SCRIPTS, Alphabet, Script
from inkread.errors import InkreadError

FORMAT_VERSION = 2
METADATA_KEY = "inkread"


@dataclass(frozen=True, slots=True)
class Weights:
    """How lines that a network reads first are decoded. `benchmarks.tuning` chooses the numbers."""

    language: float
    character_bonus: float
    space_bonus: float
    clarity_bonus: float
    second_reader: float
    """Against 1 for the first, where both are equally sure of the line."""
    self_assurance: float
    """How fast a reader's weight grows with how sure it is of the line."""
    beam_size: int
    beam_depth: float
    least_probability: float
    sure: float
    """No second reader is asked once the best hypothesis has this share of the probability."""
    word_network: float
    large_model: float
    transcriber: float
    """What a word gains, in natural log units, if TrOCR reads it too."""


@dataclass(frozen=True, slots=True)
class Bundle:
    alphabet: Alphabet
    script: Script
    features: str
    """The name and version of the code that makes the network's input."""
    frames_per_character: float
    weights: Weights
    calibration: Mapping[str, float]
    """A logistic regression from the evidence for a word to the probability that it is right."""

    @classmethod
    def of(cls, metadata: Mapping[str, str], path: Path) -> Bundle:
        """From the metadata of the ONNX file at `path`."""
        try:
            stored = metadata.get(METADATA_KEY)
            fields = json.loads(stored) if stored else first_release.bundle(path.stem)
            if fields["format"] > FORMAT_VERSION:
                raise InkreadError(f"{path}: made by a newer inkread (format {fields['format']})")
            return cls(
                Alphabet(fields["alphabet"]),
                SCRIPTS[fields["script"]],
                fields["features"],
                fields["frames_per_character"],
                Weights(**fields["weights"]),
                fields["calibration"],
            )
        except (ValueError, KeyError, TypeError) as error:
            raise InkreadError(f"{path}: its description of itself is damaged: {error}") from error

    def metadata(self) -> dict[str, str]:
        fields = {
            "format": FORMAT_VERSION,
            "alphabet": self.alphabet.characters,
            "script": self.script.name,
            "features": self.features,
            "frames_per_character": self.frames_per_character,
            "weights": asdict(self.weights),
            "calibration": dict(self.calibration),
        }
        return {METADATA_KEY: json.dumps(fields, ensure_ascii=False)}
