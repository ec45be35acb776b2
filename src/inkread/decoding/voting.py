"""Decide on a line's text from the readers' scores, the language and the hints.

Frames of different readers do not line up, so they vote on texts: each proposes its best, and all
of them score every proposal.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from inkread.alphabet import LABEL_COUNT
from inkread.decoding import rover
from inkread.decoding.ballot import Ballot, shares
from inkread.decoding.ctc import best_path
from inkread.decoding.draft import Draft
from inkread.decoding.panel import Panel
from inkread.decoding.reading import Reading, WordReading, alternatives_to
from inkread.decoding.weights import Weights
from inkread.ink import Floats
from inkread.language.automata import NOTHING
from inkread.language.hints import Constraint
from inkread.language.model import LanguageModel
from inkread.language.neural import WordNetwork
from inkread.language.tokens import UNCASED
from inkread.readers.network import Scores

if TYPE_CHECKING:
    from inkread.language.large import LargeLanguageModel

_PROPOSALS = 6
_NO_WITNESS = 0.95  # is needed where every word has this confidence
_REPLACED = 0.7  # how much of the n-grams' say goes to a large model, for each part that it gets


@dataclass(frozen=True, slots=True)
class Decoder:
    model: LanguageModel
    weights: Weights
    constraint: Constraint | None = None
    taught: str = ""
    word_network: WordNetwork | None = None
    large_model: LargeLanguageModel | None = None
    witness: Callable[[], str] | None = None
    """Gives the text of a reader that has no scores to offer."""

    def decode(self, opinions: Iterable[Scores], context: str = "") -> Reading:
        """`opinions` may be lazy: it is left unfinished where the first reader is sure."""
        constraint, model = self.constraint, self.model
        if constraint and not constraint.uses_language:
            model = replace(model, packs=(), weights=())
        opinions, weights = iter(opinions), self.weights
        first = next(opinions)
        if len(best_path(first.probabilities)) < 2 and not context:
            # Running text says little about a character that stands alone.
            weights = replace(
                weights, language=weights.language / 4, character_bonus=weights.character_bonus / 4
            )
        panel = Panel(
            model, context, constraint.automaton if constraint else NOTHING, weights, self.taught
        )
        texts: list[bytes] = []
        for scores in chain([first], opinions):
            panel.seat(_uncased(scores) if constraint and constraint.ignores_case else scores)
            texts += panel.propose(-1, slice(None), panel.before, panel.beam, _PROPOSALS)
            ballot = panel.vote(texts)
            length = len(ballot.texts[0]) // 4
            plain = length and ballot.shapes[0] > -0.5 - 0.08 * length
            if plain and shares(ballot.totals)[0] >= self.weights.sure:
                break
        if constraint:
            return _constrained(panel, ballot, constraint)

        draft = Draft(panel, dict(zip(map(panel.spell, ballot.texts), ballot.totals, strict=True)))
        if self.witness and rover.is_worth_asking(draft.text) and draft.confidence() < _NO_WITNESS:
            draft.hear(self.witness(), weights.witness)
        if network := self.word_network:
            draft.rescore(lambda texts: weights.word_network * network.aptness(context, texts), 32)
        if self.large_model:
            draft.rescore(partial(self._against_ngrams, self.large_model, panel, context), 14)
        words, lines = draft.finish()
        text = " ".join(word.text for word in words)
        return Reading(
            words,
            alternatives_to(text, lines, shares(list(lines.values()))),
            text,
            self.taught,
            panel.readers,
            ballot.shapes[0] / max(length, 1),
        )

    def _against_ngrams(
        self, model: LargeLanguageModel, panel: Panel, context: str, texts: Sequence[str]
    ) -> Floats:
        ngrams = np.array([panel.vote([panel.labels(text)]).language[0] for text in texts])
        logs = model.log_probabilities(context, texts)
        return self.weights.large_model * (logs - _REPLACED * ngrams)


def _constrained(panel: Panel, ballot: Ballot, constraint: Constraint) -> Reading:
    """A constraint spans the line, so words get their alternatives from those of the line."""
    spellings = [panel.spell(text).strip() for text in ballot.texts]
    texts = [constraint.originals.get(spelling, spelling) for spelling in spellings]
    # "Something that is not allowed" is a candidate too, with a handicap.
    free = panel.vote([best_path(scores.probabilities).tobytes() for scores in panel.readers])
    length = min(len(spellings[0]), len(free.texts[0]) // 4)
    lead = max(free.shapes) - ballot.shapes[0] - 4.0 - 0.7 * length
    parts = shares([*ballot.totals, ballot.totals[0] + lead])[:-1]

    split, words = [text.split() for text in texts], []
    for at, word in enumerate(split[0]):
        own = [other[at] if len(other) == len(split[0]) else " ".join(other) for other in split]
        merged = {
            text: sum(p for other, p in zip(own, parts, strict=True) if other == text)
            for text in own
        }
        others = alternatives_to(word, merged, merged.values())
        words.append(WordReading(word, min(merged[word], 1.0), others, panel.opinions(ballot, own)))
    # Writing that breaks the constraint is still writing, and must not be taken for a doodle.
    fit = free.shapes[0] / (len(free.texts[0]) // 4) if free.texts[0] else -math.inf
    return Reading(
        words,
        alternatives_to(texts[0], texts, parts),
        spellings[0],
        panel.taught,
        panel.readers,
        fit,
    )


def _uncased(scores: Scores) -> Scores:
    probabilities = scores.probabilities.copy()
    capitals = np.flatnonzero(np.arange(LABEL_COUNT) != UNCASED)
    probabilities[:, UNCASED[capitals]] += probabilities[:, capitals]
    probabilities[:, capitals] = 0
    return replace(scores, probabilities=probabilities)
