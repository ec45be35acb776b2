"""Decide on a line's text from the readers' scores, the language and the hints.

Frames of different readers do not line up, so they vote on texts: each proposes its best, and all
of them score every proposal.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from inkread.alphabet import LABEL_COUNT
from inkread.decoding import rover
from inkread.decoding.ballot import Ballot, shares
from inkread.decoding.ctc import best_path
from inkread.decoding.panel import Panel
from inkread.decoding.reading import Reading, WordReading, alternatives_to
from inkread.decoding.weights import Weights
from inkread.decoding.words import word_by_word
from inkread.ink import Floats
from inkread.language.automata import NOTHING
from inkread.language.hints import Constraint
from inkread.language.model import LanguageModel
from inkread.language.tokens import UNCASED
from inkread.readers.network import Scores

_PROPOSALS = 6
_RESCORED, _RESCORED_DEPTH = 12, 7.0
_REPLACED = 0.7  # how much of the n-grams' say goes to a neural model, for each part that it gets


@dataclass(frozen=True, slots=True)
class Decoder:
    model: LanguageModel
    weights: Weights
    constraint: Constraint | None = None
    taught: str = ""
    rescorer: Callable[[str, Sequence[str]], Floats] | None = None
    """Gives the log probability of each text after a context."""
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

        lines = dict(zip(map(panel.spell, ballot.texts), ballot.totals, strict=True))
        words, near = word_by_word(panel, next(iter(lines)))
        lines = {text: ballot.totals[0] + gain for text, gain in near.items()} | lines
        best = chosen = " ".join(word.text for word in words)
        if self.witness and rover.is_worth_asking(best) and min(w.confidence for w in words) < 0.97:
            chosen = rover.combine(
                best,
                self.witness(),
                lambda text: panel.vote([panel.labels(text)]).totals[0],
                self.weights.witness,
            )
            lines[chosen] = max(lines.values()) + (chosen != best)
        if self.rescorer and best:
            lines = self._rescored(panel, lines, context) or {chosen: lines[chosen]} | lines
            chosen = next(iter(lines))
        if chosen != best:
            words, _ = word_by_word(panel, chosen, pinned=True)
        alternatives = alternatives_to(chosen, lines, shares(list(lines.values())))
        return Reading(
            words,
            alternatives,
            chosen,
            self.taught,
            panel.readers,
            ballot.shapes[0] / max(length, 1),
        )

    def _rescored(self, panel: Panel, lines: dict[str, float], context: str) -> dict[str, float]:
        """The leading lines, best first; nothing if one leads by far."""
        assert self.rescorer
        leading = sorted(filter(None, lines), key=lambda text: -lines[text])[:_RESCORED]
        leading = [text for text in leading if lines[text] > lines[leading[0]] - _RESCORED_DEPTH]
        if len(leading) < 2:
            return {}
        ngrams = np.array([panel.vote([panel.labels(text)]).language[0] for text in leading])
        change = self.weights.neural * (self.rescorer(context, leading) - _REPLACED * ngrams)
        totals = [lines[text] + more for text, more in zip(leading, change.tolist(), strict=True)]
        return dict(sorted(zip(leading, totals, strict=True), key=lambda pair: -pair[1]))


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
