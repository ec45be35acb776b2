"""What the networks and packs of inkread 0.1.0 left unsaid, because it was written in its code."""

from typing import Any

_LETTERS = "àáâãäåąæçćèéêëęìíîïłñńòóôõöøœśšùúûüÿźżž"
ALPHABET = "".join(map(chr, range(32, 127))) + "£€°«»¿¡ß" + _LETTERS + _LETTERS.upper()

_CALIBRATION = {
    "bias": 1.842,
    "odds": 0.388,
    "fit": 0.392,
    "worst_fit": 0.023,
    "borders": 0.359,
    "expectedness": 0.578,
    "length": -0.145,
    "signs": -1.15,
}
_WEIGHTS = {
    "language": (0.92, 0.86),
    "character_bonus": (3.0, 2.9),
    "space_bonus": (0.2, 0.4),
    "clarity_bonus": (3.5, 3.0),
    "second_reader": (0.65, 1.0),
    "self_assurance": (5.0, 2.0),
    "beam_size": (64, 80),
    "beam_depth": (10.2, 14.0),
    "least_probability": (1.5e-4, 3e-5),
    "sure": (0.95, 0.95),
    "word_network": (0.5, 0.5),
    "large_model": (0.7, 0.4),
    "transcriber": (2.8, 4.0),
}


def bundle(network: str) -> dict[str, Any]:
    """What `pen.onnx` or `picture.onnx` would have said of itself."""
    column = ("pen", "picture").index(network)
    return {
        "format": 1,
        "alphabet": ALPHABET,
        "script": "Latin",
        "features": f"{network}-1",
        "frames_per_character": 3,
        "weights": {name: values[column] for name, values in _WEIGHTS.items()},
        "calibration": _CALIBRATION,
    }
