"""The readers of one script together: who is asked about what, and in which order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from inkread.alphabet import SPACE, Alphabet, Script
from inkread.errors import InkreadError
from inkread.ink import Ink
from inkread.readers.bundle import Bundle
from inkread.readers.levelling import varied
from inkread.readers.network import Network, Scores
from inkread.readers.pen import PenReader
from inkread.readers.picture import PictureReader
from inkread.readers.printed import PrintReader
from inkread.sheet import Grey

_LEGIBLE = 0.65  # a letter with this probability counts neither for a line nor against it


class Reader(Protocol):
    """Gives scores for a line: levelled ink, or a level picture of dark writing on light paper."""

    script: Script

    def accepts(self, line: Ink | Grey) -> bool:
        """Whether the reader is worth its time on such a line."""

    def read(self, line: Ink | Grey, characters: int = 0) -> Scores:
        """`characters` is about how many the line holds, where an earlier reader has seen it."""


class OwnReader(Reader, Protocol):
    """A reader that `inkread train` makes, and that a profile can adapt."""

    network: Network


class Ensemble:
    def __init__(self, own: Sequence[OwnReader]) -> None:
        """The quickest reader comes first. Their scores all come in the one `alphabet`."""
        self.own, self.script = own, own[0].script
        known = "".join(reader.network.bundle.alphabet.characters for reader in own)
        self.alphabet = Alphabet("".join(dict.fromkeys(known)))
        borrowed: list[Reader] = [PrintReader(self.alphabet)]
        self._borrowed = [reader for reader in borrowed if reader.script == self.script]

    @classmethod
    def load(cls, models: Path | None = None) -> Ensemble:
        """The networks in a folder from `inkread train`, and shipped ones for those it lacks."""
        if models and not any(models.glob("*.onnx")):
            raise InkreadError(
                f"{models}: no pen.onnx, picture.onnx or other network in this folder"
            )
        return cls([PenReader(models), PictureReader(models)])

    @property
    def pen(self) -> OwnReader:
        return self.own[0]

    def bundle(self, reader: str) -> Bundle:
        return next(own.network.bundle for own in self.own if own.network.name == reader)

    def opinions(self, line: Ink | Grey) -> Iterator[Scores]:
        """Each reader runs only when its opinion is taken."""
        characters = 0
        for scores in self.own_opinions(line):
            rate = self.bundle(scores.reader).frames_per_character
            characters = characters or int(len(scores.probabilities) / rate)
            yield scores
        for reader in self._borrowed:
            if reader.accepts(line):
                yield reader.read(line, characters)

    def own_opinions(self, line: Ink | Grey) -> Iterator[Scores]:
        readers = (reader for reader in self.own if reader.accepts(line))
        return (reader.read(line).widened(self.alphabet) for reader in readers)

    def further_opinions(self, line: Ink, characters: int) -> Iterator[Scores]:
        """For when time does not matter: the readers passed over, and looks at a new slant."""
        for reader in self._borrowed:
            if not reader.accepts(line):
                yield reader.read(line, characters)
        for variation in varied(line):
            yield from self.own_opinions(variation)

    def legibility(self, line: Ink | Grey) -> float:
        """How many letters the first reader is sure of, less those that it doubts."""
        probabilities = next(self.opinions(line)).probabilities
        best = probabilities.argmax(axis=1)
        letters = (best > SPACE) & (np.diff(best, prepend=0) != 0)
        return float((probabilities[letters].max(axis=1, initial=0) - _LEGIBLE).sum())
