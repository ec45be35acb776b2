"""The built-in sets that are drawn here, each stroke as points on a grid from 0 to 9.

`07` is x = 0, y = 7, with y pointing down. The stroke is a smooth curve through its points, with
a corner at each comma. A bar separates other ways to draw the same symbol.
"""

import numpy as np

from inkread.ink import Floats

UNISTROKES = {
    "a": "09 40, 40 89",
    "b": "10 19, 19 12 40 62 34, 34 77 59 19",
    "c": "71 40 04 49 78",
    "d": "10 19, 19 10, 10 51 74 58 19",
    "e": "61 30 12 44, 44 06 39 78",
    "f": "70 10, 10 19",
    "g": "71 40 04 39 78 75, 75 45",
    "h": "10 19, 19 26 44 66 69",
    "i": "40 49",
    "j": "60 66 49 18",
    "k": "81 46 17 04 12 43 88",
    "l": "10 19, 19 79",
    "m": "09 00, 00 46, 46 80, 80 89 | 09 02 20 45, 45 60 82 89",
    "n": "19 10, 10 79, 79 70",
    "o": "40 12 05 28 49 77 84 61 40",
    "p": "10 19, 19 12 40 72 54 15 | 19 10, 10 50 72 54 15",
    "q": "40 12 05 28 49 77 74 51 30, 30 90",
    "r": "19 10, 10 50 62 44 15, 15 79 | 10 19, 19 10, 10 50 62 44 15, 15 79",
    "s": "71 40 12 44 77 49 08",
    "t": "00 70, 70 79",
    "u": "10 16 49 76 70",
    "v": "00 39, 39 60, 60 90",
    "w": "00 29, 29 43, 43 69, 69 80",
    "x": "01 46 77 84 72 43 08",
    "y": "10 13 34 60, 60 57 39 18 46 85",
    "z": "00 80, 80 09, 09 89",
    "0": "40 12 05 28 49 77 84 61 40, 40 71, 71 18",
    "1": "49 40",
    "2": "12 30 61 55 29 08 27 59 89",
    "3": "11 40 62 34, 34 77 49 08",
    "4": "40 06, 06 86, 86 64, 64 69",
    "5": "20 14, 14 43 76 49 08",
    "6": "60 22 16 39 67 55 16",
    "7": "03 00, 00 80, 80 39",
    "8": "61 40 12 44 67 49 17 44 61",
    "9": "61 30 12 34 61, 61 69",
    "space": "04 94",
    "backspace": "94 04",
}

EDIT = {
    "scratch-out": "03 93, 93 04, 04 94, 94 05, 05 95"
    " | 02 92, 92 03, 03 94, 94 04, 04 95, 95 05, 05 96"
    " | 06 13, 13 26, 26 33, 33 46, 46 53, 53 66, 66 73, 73 86, 86 93"
    " | 07 22, 22 17, 17 42, 42 37, 37 62, 62 57, 57 82",
    "strike-through": "04 94",
    "circle": "40 12 05 28 49 77 84 61 40 | 43 13 04 15 45 85 94 83 43"
    " | 42 13 04 16 47 86 94 83 42",
    "caret": "09 40, 40 89 | 07 42, 42 87",
    "split": "40 49",
    "join": "03 26 47 66 83 | 01 16 48 76 81",
    "new line": "80 86, 86 06 | 83 86, 86 06 | 70 79, 79 39",
}


def ways_to_draw(description: str) -> list[Floats]:
    return [np.vstack([curve(part) for part in way.split(",")]) for way in description.split("|")]


def curve(part: str) -> Floats:
    """Halve the steps three times by the four-point rule, which keeps the given points."""
    points = np.array([divmod(int(point), 10) for point in part.split()], dtype=np.float64)
    for _ in range(3):
        padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
        between = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        points = np.insert(points, np.arange(1, len(points)), between, axis=0)
    return points
