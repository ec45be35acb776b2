"""Settle the case of letters such as c and C by their size against the page's other letters."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from inkread.alphabet import Script
from inkread.document import Line

_TALL = 1.8  # times as high as a low letter
_FEWEST_LETTERS = 3
_BETWEEN, _BONUS = 1.3, 5.0  # in heights of a low letter, and in natural log units


def initials(line: Line, script: Script, *, sideways: bool) -> dict[int, dict[str, float]]:
    """For each word that opens with such a letter: its text in the case that fits, with a bonus.

    Only strokes tell: in a picture, a letter's box takes in parts of its neighbours.
    """
    low = _heights(line, script.low_letters, sideways=sideways)
    found = {}
    for at, word in enumerate(line.words if len(low) > 1 else ()):
        first = word.characters[0]
        if first.strokes and first.text.lower() in script.twins and word.text[1:2].islower():
            size = (first.box.width if sideways else first.box.height) / (np.median(low) + 1e-12)
            bonus = _BONUS * float(
                np.clip(np.log(size / _BETWEEN + 1e-9) / np.log(_BETWEEN), -1, 1)
            )
            if (bonus > 0) == first.text.islower():
                found[at] = {first.text.swapcase() + word.text[1:]: abs(bonus)}
    return found


def _heights(line: Line, letters: str, *, sideways: bool) -> list[float]:
    characters = (c for word in line.words for c in word.characters if c.text in letters)
    return [c.box.width if sideways else c.box.height for c in characters]


def sizes(lines: Mapping[int, Line], script: Script, *, sideways: bool) -> dict[int, bool]:
    """For each line with no clue of its own, such as "cows": are its letters large?"""

    heights = partial(_heights, sideways=sideways)
    twins = script.twins + script.twins.upper()
    open_lines = [
        at
        for at, line in lines.items()
        if set() < set(filter(str.isalnum, line.text)) <= set(twins)
    ]
    if not open_lines:
        return {}
    small = [h for line in lines.values() for h in heights(line, script.low_letters)]
    tall = [h for line in lines.values() for h in heights(line, script.tall_letters)]
    if max(len(small), len(tall)) < _FEWEST_LETTERS:
        return {}
    low = np.median(small) if len(small) >= _FEWEST_LETTERS else np.median(tall) / _TALL
    high = np.median(tall) if len(tall) >= _FEWEST_LETTERS else _TALL * low
    between, found = 0.55 * low + 0.45 * high, {}
    for at in open_lines:
        own = heights(lines[at], twins)
        if min(own) > between or max(own) < between:
            found[at] = bool(min(own) > between)
    return found
