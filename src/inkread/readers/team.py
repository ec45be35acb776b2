"""The readers together: who is asked about what, and in which order. Each loads on first use."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from inkread.alphabet import SPACE
from inkread.errors import InkreadError
from inkread.ink import Ink
from inkread.readers.levelling import varied
from inkread.readers.network import Scores
from inkread.readers.pen import PenReader
from inkread.sheet import Grey

if TYPE_CHECKING:
    from inkread.readers.picture import PictureReader
    from inkread.readers.printed import PrintReader

_WIDEST_DRAWING = 5000  # in spreads


class Team:
    def __init__(self, models: Path | None = None) -> None:
        if models and not any((models / f"{name}.onnx").exists() for name in ("pen", "picture")):
            raise InkreadError(f"{models}: no pen.onnx or picture.onnx in this folder")
        self.models = models

    @cached_property
    def pen(self) -> PenReader:
        return PenReader(self.models)

    @cached_property
    def picture(self) -> PictureReader:
        from inkread.readers.picture import PictureReader

        return PictureReader(self.models)

    @cached_property
    def printed(self) -> PrintReader:
        from inkread.readers.printed import PrintReader

        return PrintReader()

    def opinions(self, line: Ink | Grey) -> Iterator[Scores]:
        """Of a levelled line of ink, or of a line's picture. The quicker reader comes first."""
        if isinstance(line, Ink):
            yield self.pen.read(line)
            if line.points[:, 0].max() < _WIDEST_DRAWING:
                yield self.picture.read_ink(line)
        else:
            yield (first := self.picture.read(line))
            yield self.printed.read(line, len(first.probabilities) // 3)

    def further_opinions(self, line: Ink, characters: int) -> Iterator[Scores]:
        """For when time does not matter: the print reader's, and second looks at a new slant."""
        from inkread.readers.picture_features import close_up

        yield self.printed.read(close_up(line), characters)
        for variation in varied(line):
            yield from self.opinions(variation)

    def own_opinions(self, line: Ink | Grey) -> list[Scores]:
        """Of inkread's own networks only, which are the ones that can learn."""
        return list(self.opinions(line)) if isinstance(line, Ink) else [self.picture.read(line)]

    def legibility(self, line: Ink | Grey) -> float:
        """How many letters the first reader is sure of, less those that it doubts."""
        probabilities = next(self.opinions(line)).probabilities
        best = probabilities.argmax(axis=1)
        letters = (best > SPACE) & (np.diff(best, prepend=0) != 0)
        return float((probabilities[letters].max(axis=1, initial=0) - 0.65).sum())
