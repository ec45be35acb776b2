"""Characters, the numbers that a network gives them, and the scripts that they belong to."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]

BLANK = 0
"""CTC's label for "no new character here"."""
SPACE = 1

_AS_WRITTEN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u2026": "...", "\u00ad": "", "\ufeff": ""}
)


@dataclass(frozen=True, slots=True)
class Script:
    """A writing system, and how it shows case."""

    name: str
    twins: str
    """The letters whose capitals differ from them only in size."""
    low_letters: str
    tall_letters: str
    """Letters that always have the height of an x, and of a capital: the twins' yardsticks."""


LATIN = Script("Latin", "cosuvwxz", "aemnr", "bdhklABDEFGHKLMNRT123456789")
SCRIPTS = {script.name: script for script in (LATIN,)}


@dataclass(frozen=True)
class Alphabet:
    """Character `i` has the label `i + 1`. The first is always the space."""

    characters: str
    taught: str = ""
    """What a user has taught beyond them, whose labels come last."""

    def __len__(self) -> int:
        """The number of labels, with the blank."""
        return len(self.by_label)

    @cached_property
    def by_label(self) -> str:
        return f"\0{self.characters}{self.taught}"

    @cached_property
    def uncased(self) -> Labels:
        """Each label in lower case, where the alphabet has that."""
        lower = (self._labels.get(uncased(c), label) for label, c in enumerate(self.by_label))
        return np.fromiter(lower, dtype=np.int32)

    @cached_property
    def _labels(self) -> dict[str, int]:
        return {character: label for label, character in enumerate(self.by_label) if label}

    def extended(self, text: str) -> Alphabet:
        """With those characters of the text that it lacks as taught ones."""
        new = "".join(sorted(set(text) - self._labels.keys()))
        return Alphabet(self.characters, self.taught + new) if new else self

    def can_spell(self, text: str) -> bool:
        return self._labels.keys() >= set(text)

    def nearest_spelling(self, text: str) -> str:
        """The text as written, without the accents and other characters that the alphabet lacks."""
        text = as_written(text)
        bases = {c: unicodedata.normalize("NFKD", c)[0] for c in set(text) - self._labels.keys()}
        known = {ord(c): base if base in self._labels else " " for c, base in bases.items()}
        return tidy(text.translate(known)) if known else text

    def other_case(self, character: str) -> str:
        """The character itself, if the alphabet has it in only one case."""
        return other if (other := character.swapcase()) in self._labels else character

    def encode(self, text: str) -> Labels:
        labels = self._labels
        return np.array([labels[character] for character in text], dtype=np.int32)

    def decode(self, labels: NDArray[np.integer]) -> str:
        """The text of labels that hold no blank."""
        characters = self.by_label
        return "".join([characters[label] for label in labels.tolist()])


def tidy(text: str) -> str:
    """Compose accents and make each run of white space one space."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_written(text: str) -> str:
    """Tidy the text and replace typographic quotes and dashes, which a pen does not tell apart."""
    return tidy(text.translate(_AS_WRITTEN))


def uncased(text: str) -> str:
    """In lower case, one character for each: `str.lower` makes two of the Turkish İ."""
    return text.replace("İ", "i").lower()
