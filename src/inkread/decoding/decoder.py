"""Decide on a line's text from the readers' scores, the language and the hints.

Frames of different readers do not line up, so the ensemble works on hypotheses: each reader
proposes its n best, and all of them score every one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from inkread.decoding.confusion import ConfusionNetwork
from inkread.decoding.ctc import best_path
from inkread.decoding.nbest import NBest, shares
from inkread.decoding.reading import Reading, WordReading, alternatives_to
from inkread.decoding.rescorers import Rescorer, Situation
from inkread.decoding.scorer import Scorer
from inkread.ink import Ink
from inkread.language.automata import NOTHING
from inkread.language.hints import Constraint
from inkread.language.model import LanguageModel
from inkread.readers.bundle import Bundle
from inkread.readers.network import Scores
from inkread.sheet import Grey

_PROPOSALS = 6


@dataclass(frozen=True, slots=True)
class Decoder:
    model: LanguageModel
    bundle: Bundle
    """Of the first reader's network."""
    constraint: Constraint | None = None
    rescorers: Sequence[Rescorer] = ()

    def decode(
        self, opinions: Iterable[Scores], context: str = "", line: Ink | Grey | None = None
    ) -> Reading:
        """`opinions` may be lazy: it is left unfinished where the first reader is sure."""
        constraint, model = self.constraint, self.model
        if constraint and not constraint.uses_language:
            model = replace(model, packs=(), weights=())
        opinions, weights = iter(opinions), self.bundle.weights
        first = next(opinions)
        if len(best_path(first.probabilities)) < 2 and not context:
            # Running text says little about a character that stands alone.
            weights = replace(
                weights, language=weights.language / 4, character_bonus=weights.character_bonus / 4
            )
        automaton = constraint.automaton if constraint else NOTHING
        scorer = Scorer(model, context, automaton, weights, first.alphabet)
        texts: list[bytes] = []
        for scores in chain([first], opinions):
            scorer.add_reader(
                _uncased(scores) if constraint and constraint.ignores_case else scores
            )
            texts += scorer.propose(-1, slice(None), scorer.before, scorer.beam, _PROPOSALS)
            nbest = scorer.rank(texts)
            length = len(nbest.texts[0]) // 4
            plain = length and nbest.shapes[0] > -0.5 - 0.08 * length
            if plain and shares(nbest.totals)[0] >= weights.sure:
                break
        if constraint:
            return _constrained(scorer, nbest, constraint)

        network = ConfusionNetwork(scorer, nbest, self.bundle.calibration)
        for rescorer in self.rescorers:
            rescorer.rescore(network, Situation(context, line, weights))
        return network.reading()


def _constrained(scorer: Scorer, nbest: NBest, constraint: Constraint) -> Reading:
    """A constraint spans the line, so words get their alternatives from those of the line."""
    spellings = [scorer.spell(text).strip() for text in nbest.texts]
    texts = [constraint.originals.get(spelling, spelling) for spelling in spellings]
    # "Something that is not allowed" is a hypothesis too, with a handicap.
    free = scorer.rank([best_path(scores.probabilities).tobytes() for scores in scorer.readers])
    length = min(len(spellings[0]), len(free.texts[0]) // 4)
    lead = max(free.shapes) - nbest.shapes[0] - 4.0 - 0.7 * length
    parts = shares([*nbest.totals, nbest.totals[0] + lead])[:-1]

    # Writing that breaks the constraint is still writing, and must not be taken for a doodle.
    fit = free.shapes[0] / (len(free.texts[0]) // 4) if free.texts[0] else -math.inf
    split, words = [text.split() for text in texts], []
    for at, word in enumerate(split[0]):
        own = [other[at] if len(other) == len(split[0]) else " ".join(other) for other in split]
        merged = {
            text: sum(p for other, p in zip(own, parts, strict=True) if other == text)
            for text in own
        }
        others = alternatives_to(word, merged, merged.values())
        opinions = scorer.opinions(nbest, own)
        words.append(WordReading(word, min(merged[word], 1.0), others, opinions, fit))
    return Reading(
        words, alternatives_to(texts[0], texts, parts), spellings[0], scorer.readers, fit
    )


def _uncased(scores: Scores) -> Scores:
    probabilities, uncased = scores.probabilities.copy(), scores.alphabet.uncased
    capitals = np.flatnonzero(np.arange(len(uncased)) != uncased)
    np.add.at(probabilities.T, uncased[capitals], probabilities.T[capitals])
    probabilities[:, capitals] = 0
    return replace(scores, probabilities=probabilities)
