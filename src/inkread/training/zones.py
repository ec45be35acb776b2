"""Where characters stand on a line: in x-heights, with the baseline at 0 and y pointing down."""

import unicodedata

import numpy as np

from inkread.ink import Ink

# Top, bottom, and how much ink the character has compared with an "o".
_ZONES = {
    character: zone
    for characters, zone in {
        "acemnorsuvwxz": (-1.0, 0.0, 1.0),
        "i": (-1.15, 0.0, 0.5),
        "bdhkl": (-1.85, 0.0, 1.25),
        "t": (-1.75, 0.0, 1.1),
        "f": (-1.9, 0.35, 1.4),
        "gjpqyµ": (-1.0, 0.95, 1.5),
        "()[]{}|/\\$": (-2.0, 0.35, 0.8),
        ".": (-0.15, 0.0, 0.05),
        ",": (-0.15, 0.45, 0.15),
        ":": (-0.95, -0.05, 0.1),
        ";": (-0.95, 0.4, 0.2),
        "'`\"^": (-2.0, -1.4, 0.2),
        "•": (-0.8, -0.5, 0.3),
        "→←↔⇒⇔": (-1.1, -0.2, 1.0),
        "-~": (-0.7, -0.55, 0.3),
        "=": (-0.95, -0.35, 0.6),
        "_": (0.1, 0.2, 0.4),
        "+<>*×±≤≥≠≈": (-1.3, -0.2, 0.7),
        "@": (-1.5, 0.1, 2.0),
    }.items()
    for character in characters
}
_CAPITAL = (-1.8, 0.0, 1.5)


def zone(character: str) -> tuple[float, float, float]:
    """The usual top, bottom and amount of ink of a character."""
    return _ZONES.get(unicodedata.normalize("NFD", character)[0], _CAPITAL)


def expected_heights(text: str) -> tuple[float, float]:
    """The mean and the spread of y along the ink of a text."""
    top, bottom, amount = np.array([zone(character) for character in text if character != " "]).T
    middle = (top + bottom) / 2
    mean = amount @ middle / amount.sum()
    variance = amount @ ((middle - mean) ** 2 + (bottom - top) ** 2 / 11) / amount.sum()
    return float(mean), float(np.sqrt(variance))


def measured_heights(ink: Ink) -> tuple[float, float]:
    """The mean and the spread of y along the ink."""
    weight = ink.steps() + 1e-9
    y = ink.points[:, 1]
    mean = weight @ y / weight.sum()
    return float(mean), float(np.sqrt(weight @ (y - mean) ** 2 / weight.sum()))
