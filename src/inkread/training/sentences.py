"""Running text to write out, with more numbers, capitals and rare signs than prose has."""

from __future__ import annotations

import random
from collections.abc import Iterable
from pathlib import Path

from inkread.alphabet import ALPHABET, can_spell
from inkread.language.text import read_text, text_files

_LINES_A_FILE = 12_000
_NUMERIC_FORMS = (
    *("#", "##", "###", "####", "#####", "19##", "20##", "#.#", "##.##", "#,###", "##,##", "##%"),
    *("$##", "$#.##", "£##", "£#.##", "€##", "##€", "##°", "##°C", "##:##", "#/##", "##/##/##"),
    *("##.##.####", "###-####", "(###)", "#th", "#)", "#.", "#+#=#", "+", "-", "=", "&", "*"),
)
_FORMS = (
    *_NUMERIC_FORMS,
    *("AA##", "A#", "A.", "AAA", "aaa@aaaa.aa", "«aaaa»", "¿Aaa?", "¡Aaaa!", "aaa/aaa", "->"),
)


class Sentences:
    """An endless supply of short runs of words."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._texts = []
        for path in text_files(paths):
            lines = [line for line in read_text(path) if can_spell(line)]
            if len(lines) >= 10:
                self._texts.append(random.sample(lines, min(len(lines), _LINES_A_FILE)))

    def words(self, characters: int) -> list[str]:
        """Neighbouring words of a real text, about so many characters long."""
        source = random.choice(random.choice(self._texts)).split() if self._texts else []
        words: list[str] = []
        source = (
            source[random.randrange(len(source)) :] if source and random.random() < 0.7 else source
        )
        for word in source or [_made_up() for _ in range(3)]:
            words.append(_made_up() if random.random() < 0.1 else word[:20])
            characters -= len(words[-1]) + 1
            if characters <= 0:
                break
        if random.random() < 0.06:  # an item of a list
            words.insert(0, _filled(random.choice(("#.", "#)", "1.", "1)", "#:", "-", "-", "*"))))
        style = random.random()
        if style < 0.07:
            return [word.replace("ß", "SS").upper() for word in words]
        if style < 0.15:
            return [word[0].upper() + word[1:] for word in words]
        return words


def number() -> str:
    """A number, or a sign of the kind that stands among numbers."""
    common = ("#", "#", "##", "##", "##", "###", "####", "#)", "#.")
    return _filled(random.choice(common + random.choice((_NUMERIC_FORMS, ()))))


def _made_up() -> str:
    if random.random() < 0.25:
        return "".join(random.choices(ALPHABET[1:], k=random.randint(1, 4)))
    return _filled(random.choice(_FORMS))


def _filled(form: str) -> str:
    kinds = {
        "#": "0123456789",
        "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "a": "abcdefghijklmnopqrstuvwxyz",
    }
    return "".join(random.choice(kinds.get(sign, sign)) for sign in form)
