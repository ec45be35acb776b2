"""Read lines one after another, each with the text before it as its context."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from inkread.alphabet import LABEL_COUNT, can_spell, decode, encode
from inkread.decoding.ballot import shares
from inkread.decoding.ctc import best_path
from inkread.decoding.reading import Reading
from inkread.decoding.voting import Decoder
from inkread.decoding.weights import FOR_INK, FOR_PICTURES, Weights
from inkread.document import Line
from inkread.ink import Floats, Indices, Ink, rotation
from inkread.language.hints import Hints
from inkread.language.languages import Languages
from inkread.language.model import ROW, LanguageModel, score, start
from inkread.pipeline import assembly
from inkread.readers.levelling import level
from inkread.readers.network import Scores
from inkread.readers.team import Team
from inkread.sheet import Grey

if TYPE_CHECKING:
    from inkread.language.large import LargeLanguageModel
    from inkread.personal.adaptation import Adaptation
    from inkread.readers.transcriber import Transcriber

TWINS = "cosuvwxz"
"""Letters whose capitals differ from them only in size."""

_CONTEXT_KEPT = 200
_SIZE_ODDS = 200.0
_OWN_WORDS = 0.1


@dataclass(frozen=True, slots=True)
class Setup:
    """What a `Recognizer` reads with."""

    team: Team
    languages: Languages
    for_ink: Weights = FOR_INK
    for_pictures: Weights = FOR_PICTURES
    neural: LargeLanguageModel | None = None
    transcriber: Transcriber | None = None
    adaptation: Adaptation | None = None

    @property
    def taught(self) -> str:
        return self.adaptation.taught if self.adaptation else ""


class LineReading:
    def __init__(self, setup: Setup, hints: Hints) -> None:
        self.setup, self._hints = setup, hints
        self.context = hints.context and hints.context + " "
        self._language: str | None = None

    def move_on(self, text: str) -> None:
        """Make `text` the line before the next."""
        self.context = f"{self.context}{text} "[-_CONTEXT_KEPT:]

    def read_ink(
        self, ink: Ink, numbers: Indices, turn: float = 0, *, large: bool | None = None
    ) -> tuple[Line, Reading]:
        """`large` says whether the rest of the page shows this line's letters to be capitals."""
        levelled = level(ink.moved((ink.points - ink.points[0]) @ rotation(-turn)) if turn else ink)
        reading = self.decode(self.opinions(levelled), large=large)
        return assembly.ink_line(reading, ink, numbers, levelled), reading

    def read_picture(
        self, picture: Grey, to_page: Callable[[Floats], Floats], *, large: bool | None = None
    ) -> tuple[Line, Reading]:
        reading = self.decode(self.opinions(picture), picture, large=large)
        return assembly.picture_line(reading, picture, to_page), reading

    def opinions(self, line: Ink | Grey) -> Iterator[Scores]:
        opinions = self.setup.team.opinions(line)
        return map(self.setup.adaptation.adapt, opinions) if self.setup.adaptation else opinions

    def decode(
        self, opinions: Iterable[Scores], picture: Grey | None = None, *, large: bool | None = None
    ) -> Reading:
        setup = self.setup
        opinions = iter(opinions) if large is None else (_by_size(s, large=large) for s in opinions)
        first = next(opinions)
        draft = decode(best_path(first.probabilities[:, :LABEL_COUNT]))
        model = self._model(draft)
        # The neural models know English, and would only mislead in other languages.
        english = self._language == "en"
        rescorer = (
            setup.neural.log_probabilities
            if setup.neural and (english or setup.neural.chosen)
            else None
        )
        witness = None
        if setup.transcriber and english and picture is not None:
            witness = partial(setup.transcriber.read, picture, 8 + len(draft) // 2)
        weights = setup.for_pictures if first.frame_of_point is None else setup.for_ink
        decoder = Decoder(model, weights, self._hints.constraint, setup.taught, rescorer, witness)
        return decoder.decode(chain([first], opinions), self._context_for(draft, model))

    def next_characters(self, before: str, characters: str) -> list[float]:
        mixture, row = self._model(before).compile(), np.empty(ROW)
        after = start(mixture, before)
        return shares(
            [
                score(mixture, after, encode(c if can_spell(c) else "~"), False, row)
                for c in characters
            ]
        )

    def _model(self, draft: str) -> LanguageModel:
        names = self.setup.languages.choose(draft, self._language)
        self._language = names[0] if names else None
        packs = [self.setup.languages.packs[name] for name in names]
        weights = [2.0, *[1.0] * (len(packs) - 1)][: len(packs)]
        model, own = LanguageModel(packs, weights), self.setup.adaptation
        if packs and own and own.pack:
            weights = [*weights, _OWN_WORDS * sum(weights)]
            model = LanguageModel([*packs, own.pack], weights, line_capitals=own.line_capitals)
        return model.favouring(*self._hints.favoured) if self._hints.favoured else model

    def _context_for(self, draft: str, model: LanguageModel) -> str:
        """A hyphen at the end of the line before either broke a word or belongs to it."""
        if not (self.context.endswith("- ") and self.context[-3:-2].isalpha()):
            return self.context
        joined, hyphenated = self.context[:-2], self.context[:-1]
        return max(
            (joined, hyphenated), key=lambda before: model.log_probability(before + draft[:20])
        )


def _by_size(scores: Scores, *, large: bool) -> Scores:
    probabilities = scores.probabilities.copy()
    small, capital = encode(TWINS), encode(TWINS.upper())
    likely, unlikely = (capital, small) if large else (small, capital)
    both = probabilities[:, small] + probabilities[:, capital]
    share = probabilities[:, unlikely] / (
        probabilities[:, unlikely] + _SIZE_ODDS * probabilities[:, likely] + 1e-12
    )
    probabilities[:, unlikely], probabilities[:, likely] = both * share, both * (1 - share)
    return replace(scores, probabilities=probabilities.astype(np.float32))
