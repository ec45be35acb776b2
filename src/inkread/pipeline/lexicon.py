"""A document's own words: typed or surely read once, they are likelier wherever there is doubt."""

from __future__ import annotations

import math
import re
from collections import Counter

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from inkread.document import Line
from inkread.pipeline.line import ReadLine

_SURE = 0.8
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")
_SHORTEST, _MOST_WORDS = 3, 3000
_MOST_EDITS = 0.45  # for each character
_BONUS = 4.0  # in natural log units
_USUAL_NUMBERS, _FEW_WORDS = 0.03, 10  # their share of the words that the packs learned from


class Lexicon:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._numbers = self._words = 0

    def add(self, line: Line) -> None:
        for word in line.words:
            core = _CORE.search(word.text)
            self._words += 1
            self._numbers += word.text.isdecimal()
            if core and word.confidence >= _SURE and len(core[0]) >= _SHORTEST:
                self._counts[core[0]] = self._counts.pop(core[0], 0) + 1
        while len(self._counts) > _MOST_WORDS:  # the one that was seen longest ago
            del self._counts[next(iter(self._counts))]

    def revised(self, read: ReadLine) -> ReadLine:
        """With each doubtful word compared to the known words that are spelled much like it."""
        bonuses = {}
        numerous = self._numbers / (self._words + _FEW_WORDS) / _USUAL_NUMBERS
        for at, word in enumerate(read.line.words):
            if word.confidence < _SURE and (core := _CORE.search(word.text)):
                before, after = word.text[: core.start()], word.text[core.end() :]
                alike = process.extract(
                    core[0],
                    self._counts.keys(),
                    scorer=Levenshtein.normalized_distance,
                    score_cutoff=_MOST_EDITS,
                    limit=3,
                )
                bonuses[at] = {before + known + after: _BONUS for known, _, _ in alike}
                if numerous > 1:  # as in a table of figures
                    numbers = filter(str.isdecimal, (word.text, *word.alternatives))
                    bonuses[at] |= dict.fromkeys(numbers, math.log(numerous))
        return read.favouring(bonuses)
