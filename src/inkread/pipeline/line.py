"""Read lines one after another, each with the text before it as its context."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from inkread.alphabet import LABEL_COUNT, can_spell, decode, encode
from inkread.decoding.ballot import shares
from inkread.decoding.ctc import best_path
from inkread.decoding.reading import Reading
from inkread.decoding.voting import Decoder
from inkread.decoding.weights import FOR_INK, FOR_PICTURES
from inkread.document import Line
from inkread.formats.limits import LINE
from inkread.ink import Floats, Indices, Ink, rotation
from inkread.language import neural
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
_CHARACTER_STROKES = 5
_CHARACTER_PIXELS = 15


class LargeModels(NamedTuple):
    """What `effort="best"` adds."""

    language: LargeLanguageModel
    transcriber: Transcriber


@dataclass(frozen=True, slots=True)
class Setup:
    """What a `Recognizer` reads with."""

    team: Team
    languages: Languages
    best: LargeModels | None = None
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
        reading = self.decode(self.opinions(levelled), levelled, large=large)
        return assembly.ink_line(reading, ink, numbers, levelled), reading

    def read_picture(
        self, picture: Grey, to_page: Callable[[Floats], Floats], *, large: bool | None = None
    ) -> tuple[Line, Reading]:
        reading = self.decode(self.opinions(picture), picture, large=large)
        return assembly.picture_line(reading, picture, to_page), reading

    def opinions(self, line: Ink | Grey) -> Iterator[Scores]:
        LINE.check(_fewest_characters(line))
        return self._adapted(self.setup.team.opinions(line))

    def decode(
        self,
        opinions: Iterator[Scores],
        line: Ink | Grey | None = None,
        *,
        large: bool | None = None,
    ) -> Reading:
        """`effort="best"` takes further looks at `line`, if that is given."""
        setup, best, first = self.setup, self.setup.best, next(opinions)
        draft = decode(best_path(first.probabilities[:, :LABEL_COUNT]))
        LINE.check(len(draft))
        opinions = chain([first], opinions)
        if best and isinstance(line, Ink) and len(draft) > 2:
            opinions = chain(opinions, self._adapted(setup.team.further_opinions(line, len(draft))))
        if large is not None:
            opinions = (_by_size(scores, large=large) for scores in opinions)

        weights = FOR_PICTURES if first.frame_of_point is None else FOR_INK
        decoder = Decoder(self._model(draft), weights, self._hints.constraint, setup.taught)
        # The neural models know English, and would only mislead in other languages.
        english = self._language == "en"
        if english:
            decoder = replace(decoder, word_network=neural.english())
        if best and (english or best.language.chosen):
            decoder = replace(decoder, large_model=best.language)
        if best and english and line is not None:
            witness = partial(best.transcriber.read, line, 8 + len(draft) // 2)
            decoder = replace(decoder, witness=witness)
        return decoder.decode(opinions, self._context_for(draft, decoder.model))

    def next_characters(self, before: str, characters: str) -> list[float]:
        mixture, row = self._model(before).compile(), np.empty(ROW)
        after = start(mixture, before)
        return shares(
            [
                score(mixture, after, encode(c if can_spell(c) else "~"), False, row)
                for c in characters
            ]
        )

    def _adapted(self, opinions: Iterator[Scores]) -> Iterator[Scores]:
        return map(self.setup.adaptation.adapt, opinions) if self.setup.adaptation else opinions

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


def _fewest_characters(line: Ink | Grey) -> int:
    """How many a line of this size holds at least, which is known without reading it."""
    if isinstance(line, Ink):
        return min(len(line) // _CHARACTER_STROKES, int(line.box.width))
    return line.shape[1] // max(len(line), _CHARACTER_PIXELS)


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
