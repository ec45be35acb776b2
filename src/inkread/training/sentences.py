"""Running text to write out, with more numbers, capitals and rare signs than prose has."""

from __future__ import annotations

import random
from collections.abc import Iterable
from pathlib import Path

from inkread.language.formulas import FORMULA, prose
from inkread.language.jottings import jotting
from inkread.language.text import read_text, text_files
from inkread.training.latin import ALPHABET

_LINES_A_FILE = 12_000
_JOTTINGS, _JOTTED_WORDS, _RANDOM_WORDS, _BULLETS = 0.22, 0.04, 0.025, 0.06
_IN_CAPITALS, _IN_TITLE_CASE = 0.09, 0.12
_MOSTLY_ASCII = ALPHABET.characters[1:95] * 3 + ALPHABET.characters[95:]


class Sentences:
    """An endless supply of short runs of words."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.formulas: list[str] = []
        """The LaTeX that stood between dollar signs."""
        self._texts = []
        for path in text_files(paths):
            lines = read_text(path)
            lines = random.sample(lines, min(len(lines), _LINES_A_FILE))
            if len(formulas := FORMULA.findall("\n".join(lines))) > len(lines) / 10:
                self.formulas += formulas
                lines = [piece for line in lines for piece in prose(line)]
            lines = [line for line in lines if ALPHABET.can_spell(line)]
            if len(lines) >= 10:
                self._texts.append(lines)

    def words(self, characters: int) -> list[str]:
        """Neighbouring words of a real text or a jotting, about so many characters long."""
        source = self._line()
        if random.random() < _JOTTINGS or not source:
            source = self.jotting().split()
        elif random.random() < 0.7:
            source = source[random.randrange(len(source)) :]
        words: list[str] = []
        for word in source:
            draw = random.random()
            if draw < _RANDOM_WORDS:
                word = "".join(random.choices(_MOSTLY_ASCII, k=random.randint(1, 4)))
            elif draw < _RANDOM_WORDS + _JOTTED_WORDS:
                word = random.choice(self.jotting().split())
            words.append(word[:24])
            characters -= len(words[-1]) + 1
            if characters <= 0:
                break
        if random.random() < _BULLETS:
            words.insert(0, self.jotting("bullet"))
        style = random.random()
        if style < _IN_CAPITALS:
            return in_capitals(words)
        if style < _IN_CAPITALS + _IN_TITLE_CASE:
            return [ALPHABET.other_case(w[0]) + w[1:] if w[0].islower() else w for w in words]
        return words

    def jotting(self, kind: str = "jotting") -> str:
        return ALPHABET.nearest_spelling(jotting(random, self._word, kind))  # type: ignore[arg-type]

    def _line(self) -> list[str]:
        return random.choice(random.choice(self._texts)).split() if self._texts else []

    def _word(self) -> str:
        words = [word for word in self._line() if word.isalpha() and word.isascii()]
        letters = random.choices("abcdefghijklmnopqrstuvwxyz", k=random.randint(2, 5))
        return random.choice(words)[:8].lower() if words else "".join(letters)


def in_capitals(words: list[str]) -> list[str]:
    return [word.upper() if ALPHABET.can_spell(word.upper()) else word for word in words]
