"""Read lines one after another, each with the text before it as its context."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from inkread.alphabet import Alphabet
from inkread.decoding.ctc import best_path
from inkread.decoding.decoder import Decoder
from inkread.decoding.nbest import shares
from inkread.decoding.reading import Reading
from inkread.decoding.rescorers import Rescorer
from inkread.document import Line
from inkread.formats.limits import CHARACTER_STROKES, LINE
from inkread.ink import Floats, Indices, Ink, rotation
from inkread.language.hints import Hints
from inkread.language.languages import Languages
from inkread.language.model import ROW, LanguageModel, score, start
from inkread.layout.segmenter import Segmenter
from inkread.pipeline import assembly
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import level
from inkread.readers.network import Scores
from inkread.sheet import Grey

if TYPE_CHECKING:
    from inkread.personal.adaptation import Adaptation

_CONTEXT_KEPT = 200
_SIZE_ODDS = 200.0
_OWN_WORDS = 0.1
_LINE_CAPITALS = (0.25, 0.85)  # their odds where a line goes on from another, and where it opens
_CHARACTER_PIXELS = 15


@dataclass(frozen=True, slots=True)
class Setup:
    """What a `Recognizer` reads with."""

    readers: Ensemble
    segmenter: Segmenter
    languages: Languages
    rescorers: Sequence[Rescorer]
    thorough: bool = False
    """Whether time does not matter."""
    adaptation: Adaptation | None = None

    @property
    def alphabet(self) -> Alphabet:
        return (self.adaptation or self.readers).alphabet


class ReadLine(NamedTuple):
    line: Line
    reading: Reading
    assemble: Callable[[Reading], Line]
    """Ties another reading of the same writing to it."""

    @classmethod
    def of(cls, reading: Reading, assemble: Callable[[Reading], Line]) -> ReadLine:
        return cls(assemble(reading), reading, assemble)

    def favouring(self, bonuses: Mapping[int, Mapping[str, float]]) -> ReadLine:
        """With some texts entered for the words at those places, each with what it gains."""
        network = self.reading.network
        if not network or network.text != self.line.text:
            return self
        changes = [network.favour(at, texts) for at, texts in bonuses.items()]
        return ReadLine.of(network.reading(), self.assemble) if any(changes) else self


class LineReading:
    def __init__(self, setup: Setup, hints: Hints) -> None:
        self.setup, self._hints = setup, hints
        self.context = hints.context and hints.context + " "
        self._language: str | None = None
        self.opening_odds: float | None = None
        """That the next line opens a new thought, where the page's layout shows anything of it."""

    def move_on(self, text: str) -> None:
        """Make `text` the line before the next."""
        self.context = f"{self.context}{text} "[-_CONTEXT_KEPT:]

    def read_ink(
        self, ink: Ink, numbers: Indices, turn: float = 0, *, large: bool | None = None
    ) -> ReadLine:
        """`large` says whether the rest of the page shows this line's letters to be capitals."""
        if not np.ptp(ink.points, axis=0).any():  # one dot, however long the pen rested there
            ink, numbers = Ink.of([ink.points[:1]]), numbers[:1]
        levelled = level(ink.moved((ink.points - ink.points[0]) @ rotation(-turn)) if turn else ink)
        reading = self.decode(self.opinions(levelled), levelled, large=large)
        return ReadLine.of(
            reading, partial(assembly.ink_line, ink=ink, numbers=numbers, levelled=levelled)
        )

    def read_picture(
        self, picture: Grey, to_page: Callable[[Floats], Floats], *, large: bool | None = None
    ) -> ReadLine:
        reading = self.decode(self.opinions(picture), picture, large=large)
        return ReadLine.of(
            reading, partial(assembly.picture_line, picture=picture, to_page=to_page)
        )

    def opinions(self, line: Ink | Grey) -> Iterator[Scores]:
        LINE.check(_fewest_characters(line))
        return self._adapted(self.setup.readers.opinions(line))

    def decode(
        self,
        opinions: Iterator[Scores],
        line: Ink | Grey | None = None,
        *,
        large: bool | None = None,
    ) -> Reading:
        """`effort="best"` takes further looks at `line`, if that is given."""
        setup, readers, first = self.setup, self.setup.readers, next(opinions)
        draft = first.alphabet.decode(best_path(first.probabilities))
        LINE.check(len(draft))
        opinions = chain([first], opinions)
        if setup.thorough and isinstance(line, Ink) and len(draft) > 2:
            opinions = chain(opinions, self._adapted(readers.further_opinions(line, len(draft))))
        if large is not None:
            opinions = (
                _by_size(scores, setup.readers.script.twins, large=large) for scores in opinions
            )

        names = self._packs_for(draft)
        model, language = self._model(names), setup.languages.tag(names)
        rescorers = [rescorer for rescorer in setup.rescorers if rescorer.serves(language)]
        bundle = setup.readers.bundle(first.reader)
        decoder = Decoder(model, bundle, self._hints.constraint, rescorers)
        return decoder.decode(opinions, self._context_for(draft, model), line)

    def next_characters(self, before: str, characters: str) -> list[float]:
        alphabet = self.setup.alphabet
        mixture, row = self._model(self._packs_for(before)).compile(alphabet), np.empty(ROW)
        after = start(mixture, alphabet, before)
        return shares(
            [
                score(
                    mixture, after, alphabet.encode(c if alphabet.can_spell(c) else "~"), False, row
                )
                for c in characters
            ]
        )

    def _adapted(self, opinions: Iterator[Scores]) -> Iterator[Scores]:
        return map(self.setup.adaptation.adapt, opinions) if self.setup.adaptation else opinions

    def _packs_for(self, draft: str) -> list[str]:
        names = self.setup.languages.choose(draft, self._language)
        self._language = names[0] if names else None
        return names

    def _model(self, names: Sequence[str]) -> LanguageModel:
        packs = [self.setup.languages.packs[name] for name in names]
        weights = [2.0, *[1.0] * (len(packs) - 1)][: len(packs)]
        model, own = LanguageModel(packs, weights), self.setup.adaptation
        if packs and own and own.pack:
            weights = [*weights, _OWN_WORDS * sum(weights)]
            model = LanguageModel([*packs, own.pack], weights, line_capitals=own.line_capitals)
        if self.opening_odds is not None and not own:  # a profile knows the user's own habit
            capitals = np.interp(self.opening_odds, (0, 1), _LINE_CAPITALS)
            model = replace(model, line_capitals=float(capitals))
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
        return min(len(line) // CHARACTER_STROKES, int(line.box.width))
    return line.shape[1] // max(len(line), _CHARACTER_PIXELS)


def _by_size(scores: Scores, twins: str, *, large: bool) -> Scores:
    probabilities = scores.probabilities.copy()
    small, capital = scores.alphabet.encode(twins), scores.alphabet.encode(twins.upper())
    likely, unlikely = (capital, small) if large else (small, capital)
    both = probabilities[:, small] + probabilities[:, capital]
    share = probabilities[:, unlikely] / (
        probabilities[:, unlikely] + _SIZE_ODDS * probabilities[:, likely] + 1e-12
    )
    probabilities[:, unlikely], probabilities[:, likely] = both * share, both * (1 - share)
    return replace(scores, probabilities=probabilities.astype(np.float32))
