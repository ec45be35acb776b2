"""Made-up handwriting, for the demo and the tests: `python -m inkread.demo FILE.json [TEXT]`.

The letters are drawn here, in the notation of `symbols.drawn`, and then slanted and shaken. No
person wrote them, and no model was trained on them.
"""

from __future__ import annotations

import json
import sys
import unicodedata
from pathlib import Path

import numpy as np

from inkread.ink import Floats
from inkread.symbols.drawn import curve

TEXT = "Ideas for Saturday\n\nbuy 6 eggs and some flour\ncall Maria about the garden"

# Small letters stand between y = 3 and y = 7. A semicolon lifts the pen.
_GLYPHS = {
    "a": "33 13 05 17 35 33, 33 36 47",
    "b": "00 07, 06 14 33 45 27 06",
    "c": "33 13 05 17 37",
    "d": "34 13 05 17 35 30, 30 36 47",
    "e": "05 25 34 23 04 06 17 36",
    "f": "30 20 11 17; 03 33",
    "g": "33 13 04 16 35 33, 33 38 29 08",
    "h": "00 07, 06 14 23 34 37",
    "i": "03 07; 01 01",
    "j": "23 28 19 08; 21 21",
    "k": "00 07; 33 05, 05 37",
    "l": "00 06 17",
    "m": "03 07, 05 13 24 27, 25 33 44 47",
    "n": "03 07, 05 23 34 37",
    "o": "23 04 06 27 35 34 23",
    "p": "03 09, 09 04 23 34 26 06",
    "q": "33 13 04 16 35 33, 33 39, 39 48",
    "r": "03 07, 05 13 33",
    "s": "33 13 04 25 36 27 07",
    "t": "11 16 27 37; 03 33",
    "u": "03 06 17 35 33, 33 36 47",
    "v": "03 27, 27 43",
    "w": "03 17, 17 24, 24 37, 37 53",
    "x": "03 37; 33 07",
    "y": "03 05 16 35 33, 33 38 29 08",
    "z": "03 33, 33 07, 07 37",
    "A": "07 20, 20 47; 04 44",
    "B": "00 07; 00 20 31 23 03, 03 34 46 27 07",
    "C": "41 20 02 05 27 46",
    "D": "00 07; 00 31 44 36 07",
    "E": "00 07, 07 47; 00 40; 03 33",
    "F": "00 07; 00 40; 03 33",
    "G": "41 20 02 05 27 46 44, 44 24",
    "H": "00 07; 40 47; 03 43",
    "I": "10 17; 00 20; 07 27",
    "J": "30 36 17 05; 10 50",
    "K": "00 07; 40 04, 04 47",
    "L": "00 07, 07 47",
    "M": "07 00, 00 34, 34 60, 60 67",
    "N": "07 00, 00 47, 47 40",
    "O": "30 01 05 27 55 51 30",
    "P": "00 07; 00 30 42 34 04",
    "Q": "30 01 05 27 55 51 30; 35 68",
    "R": "00 07; 00 30 41 33 03, 03 47",
    "S": "41 20 01 23 45 27 06",
    "T": "20 27; 00 40",
    "U": "00 05 27 45 40",
    "V": "00 27, 27 40",
    "W": "00 17, 17 32, 32 57, 57 60",
    "X": "00 47; 40 07",
    "Y": "00 23; 40 23, 23 27",
    "Z": "00 40, 40 07, 07 47",
    "0": "20 02 05 17 35 32 20",
    "1": "02 20, 20 27",
    "2": "01 20 31 24 07, 07 47",
    "3": "01 20 31 13, 13 35 27 06",
    "4": "10 04, 04 44; 31 37",
    "5": "00 03, 03 23 35 27 06; 00 30",
    "6": "30 11 04 17 36 24 05",
    "7": "00 40, 40 17",
    "8": "31 20 01 24 36 17 06 23 31",
    "9": "31 20 01 13 31, 31 37",
    ".": "07 07",
    ",": "17 08",
    "-": "04 34",
    "'": "00 02",
    "!": "00 05; 07 07",
    "?": "01 20 31 14 15; 17 17",
    ":": "04 04; 07 07",
    "/": "30 08",
    "+": "04 44; 22 26",
    "=": "03 43; 05 45",
    "(": "20 04 28",
    ")": "00 24 08",
    "*": "02 46; 42 06; 21 27",
    "\u0301": "30 12",
    "\u0300": "10 32",
    "\u0308": "11 11; 31 31",
}
_LINE_PITCH = 17


def write(text: str, seed: int = 0, size: float = 4.0) -> list[Floats]:
    """The strokes of a text, in which an x is `4 * size` high. Lines start near x = 0."""
    chance, strokes = np.random.default_rng(seed), []
    for row, line in enumerate(unicodedata.normalize("NFD", text).splitlines()):
        x = left = 0.0
        for character in line:
            if character == " ":
                x += 4.5
                continue
            left = left if unicodedata.combining(character) else x
            parts = [
                np.vstack([curve(part) for part in stroke.split(",")])
                for stroke in _GLYPHS[character].split(";")
            ]
            shake = np.array([[1, 0], [-0.14, 1]]) + chance.normal(0, 0.03, (2, 2))
            for points in parts:
                points[:, 1] += (points[:, 1] - 7).clip(0) * 0.6  # the grid leaves tails too short
                strokes.append(((points - (0, 7)) @ shake + (left, 7 + row * _LINE_PITCH)) * size)
            x = max(x, left + max(points[:, 0].max() for points in parts) + 1.3)
    return strokes


if __name__ == "__main__":
    _strokes = write(sys.argv[2] if sys.argv[2:] else TEXT)
    Path(sys.argv[1]).write_text(json.dumps([stroke.round(2).tolist() for stroke in _strokes]))
